#pragma once

#include <atomic>
#include <set>

#include "core/dispatch/protection.hpp"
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
};

}  // namespace bottega::proof
