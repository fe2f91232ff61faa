// What trees and commits change, entry by entry.
#pragma once

#include "core/git/git.hpp"

namespace bottega::git {

inline constexpr const char* kLinkMode = "120000";
inline constexpr const char* kRepositoryMode = "160000";

struct Entry {
  std::string mode;
  std::string id;

  bool exists() const { return mode != "000000"; }
  bool is_file() const { return mode.starts_with("100"); }
  /// As TreeBuilder::Take has it.
  std::string At(const std::string& path) const { return mode + " " + id + "\t" + path; }
  bool operator==(const Entry&) const = default;
};

struct Change {
  std::string path;
  Entry before;
  Entry after;
  bool operator==(const Change&) const = default;
};

std::vector<Change> ChangesBetween(const Git& git, const std::string& from, const std::string& to);

/// Each new path of a file that was moved, with or without edits, and its old one.
std::map<std::string, std::string> MovesBetween(const Git& git, const std::string& from,
                                                const std::string& to);

/// What the commits of `range`, as rev-list takes it, bring. A merge brings only what differs from
/// all its parents.
std::vector<Change> ChangesInCommits(const Git& git, const Strings& range);

/// A run of changed lines, without context. Lines count from 1; where a side has none, its line is
/// the one before.
struct Hunk {
  std::size_t old_line = 0;
  std::size_t old_count = 0;
  std::size_t new_line = 0;
  std::size_t new_count = 0;
};

/// None for binary files.
std::vector<Hunk> HunksBetween(std::string_view before, std::string_view after);

/// Nothing when it takes git to read it, as it does a large one.
std::optional<std::string> BlobInProcess(const Git& git, const std::string& revision);

using BlobSink = std::function<void(const std::string& id, std::optional<std::string_view> bytes)>;

/// Shows `take` each blob, holding one at a time. One of over `most` bytes comes without them.
void ReadBlobs(const Git& git, const Strings& blobs, std::size_t most, const BlobSink& take);
/// Empty for an entry that is not there.
std::string BytesOf(const Git& git, const Entry& entry);
std::string WriteBlob(const Git& git, const std::string& bytes);

}  // namespace bottega::git
