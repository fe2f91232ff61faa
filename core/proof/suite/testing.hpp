#pragma once

#include <atomic>
#include <set>

#include "core/dispatch/protection.hpp"
#include "core/git/changes.hpp"
#include "core/system/lazy.hpp"

namespace bottega::proof {

/// What all the test runs of one command share. Several threads may use it at once.
class Testing {
 public:
  Testing(const git::Repository& repository, Protection& protection);
  Testing(const Testing&) = delete;
  Testing& operator=(const Testing&) = delete;
  /// Removes the test checkouts that hold nothing worth keeping.
  ~Testing();

  const git::Repository& repository() const { return repository_; }
  Protection& protection() const { return protection_; }
  /// For locks and results, which other commands share too.
  fs::path directory() const { return repository_.private_dir() / "tests"; }
  /// Tells this command from any other.
  const std::string& id() const { return id_; }
  const Strings& IncludedFiles() const;
  /// Each floor asks this of the same two trees, so the last answer is kept.
  std::vector<git::Change> ChangesBetween(const std::string& from, const std::string& to);
  /// True the first time that this command asks it of a test checkout.
  bool IsFirstUseOf(const fs::path& checkout);

  /// A suite failed beside others, and passed alone.
  void NoteCollision() { ++collisions_; }
  bool has_seen_collision() const { return collisions_ > 0; }
  bool takes_turns() const { return collisions_ > 1; }

 private:
  const git::Repository& repository_;
  Protection& protection_;
  std::string id_;
  Lazy<Strings> included_;
  std::atomic<int> collisions_ = 0;
  std::mutex mutex_;
  std::set<fs::path> used_;
  Strings compared_;
  std::vector<git::Change> changes_;
};

}  // namespace bottega::proof
