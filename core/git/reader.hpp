// Reads one repository's refs, objects and ancestry with libgit2, which spares a process each time.
#pragma once

#include <mutex>

#include "core/git/changes.hpp"

namespace bottega::git {

struct Ref {
  std::string name;
  std::string id;
  std::string target;  ///< Of a symbolic one.
  bool operator==(const Ref&) const = default;
};

/// Each method gives nothing where libgit2 fails, or could differ from git: the caller then asks
/// git. A revision is a whole id or a name below refs/, with any of git's suffixes. Several threads
/// may use it at once.
class Reader {
 public:
  explicit Reader(fs::path common_dir);
  ~Reader();

  /// An id, which is empty when there is no such ref. With the `git_dir` of a worktree, `revision`
  /// may also start with HEAD or MERGE_HEAD.
  std::optional<std::string> Resolve(const std::string& revision, const fs::path& git_dir = {});
  /// Sorted. `prefix` ends in a slash.
  std::optional<std::vector<Ref>> RefsUnder(const std::string& prefix);
  /// The best common ancestors of two commits.
  std::optional<Strings> MergeBases(const std::string& one, const std::string& other);
  /// Newest first. `range` is as rev-list takes it.
  std::optional<Strings> CommitsIn(const Strings& range);
  std::optional<std::vector<Change>> ChangesBetween(const std::string& from, const std::string& to);
  /// As git::ChangesInCommits, for a range that has no merge.
  std::optional<std::vector<Change>> ChangesInCommits(const Strings& range);
  /// What is directly in a tree, by name. A folder's name ends in a slash.
  std::optional<std::map<std::string, Entry>> EntriesOf(const std::string& tree);
  /// Nothing for one of over `most` bytes.
  std::optional<std::string> Blob(const std::string& revision, std::size_t most);

 private:
  class Handle;

  template <class Question>
  auto Ask(const Question& question) -> std::optional<decltype(question(std::declval<Handle&>()))>;

  fs::path common_dir_;
  std::mutex mutex_;
  bool was_opened_ = false;
  std::unique_ptr<Handle> handle_;  ///< Null for a repository that is left to git.
};

}  // namespace bottega::git
