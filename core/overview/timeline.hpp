// Turns a history and its receipts into moments.
#pragma once

#include "core/node/history.hpp"
#include "core/overview/report.hpp"

namespace bottega::overview {

Tone ToneOf(const engine::Proof& checked);

/// Reads the long texts of one report. It masks them, and keeps their total within bounds.
class Archive {
 public:
  Archive(const git::Repository& repository, Masker masker)
      : git_(repository.git()), masker_(std::move(masker)) {}

  std::string Take(std::string_view text);
  Diff DiffOf(const std::string& from, const std::string& to);

 private:
  const git::Git& git_;
  Masker masker_;
  std::size_t room_ = 40 * kMebibyte;
};

class Timeline {
 public:
  Timeline(Archive& archive, const NamedWork& work);

  void Add(const StoredEvent& event, int round = 0);
  /// Takes the history of a campaign's node, and what only the tracker has of it: work that an
  /// earlier release or another clone did.
  void AddNode(const fs::path& directory, const campaign::Record& record, Reporter& reporter);

  /// Also has the receipts that the history does not name.
  std::vector<Moment> Finish();

 private:
  void AddRun(int number, int round);
  void AddFloor(const std::string& at, int round, const engine::Proof& checked);
  void AddEvent(Moment moment);
  /// Moves the last moment to its place in time.
  void SortLast();

  Archive& archive_;
  bool is_at_work_;
  std::map<int, StoredRun> unplaced_;
  std::vector<Moment> moments_;
};

}  // namespace bottega::overview
