// Turns a history and its receipts into moments.
#pragma once

#include "core/overview/evidence.hpp"
#include "core/system/json_file.hpp"

namespace bottega::overview {

Tone ToneOf(const engine::FloorChecked& checked);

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
  Timeline(Archive& archive, const Subject& subject);

  /// Takes a journal's next entry.
  void Add(const std::string& type, const json::value& entry, int round = 0);
  /// Takes the whole of what a campaign's node has instead.
  void AddLog(const campaign::Record& record);

  /// Also has the receipts that the history does not name.
  std::vector<Moment> Finish();

 private:
  void AddRun(int number, int round);
  void AddFloor(const std::string& at, int round, const engine::FloorChecked& checked);
  void AddEvent(Moment moment);

  Archive& archive_;
  bool is_at_work_;
  std::map<int, StoredRun> unplaced_;
  std::vector<Moment> moments_;
};

}  // namespace bottega::overview
