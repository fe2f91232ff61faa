#pragma once

#include "core/dispatch/protection.hpp"
#include "core/git/changes.hpp"
#include "core/git/held_objects.hpp"
#include "core/proof/suite/company.hpp"
#include "core/system/lazy.hpp"

namespace bottega::proof {

/// What all the test runs of one command share. Several threads may use it at once.
class Testing {
 public:
  Testing(const git::Repository& repository, Protection& protection);
  Testing(const Testing&) = delete;
  Testing& operator=(const Testing&) = delete;
  /// Puts the test checkouts away.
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
  /// Of the environment and the included files, which a kept run must share with a new one.
  std::string HashOfSurroundings() const;
  /// For what is to be tested and is in no ref, since the user may run `git gc` meanwhile.
  git::HeldObjects& held() { return held_; }
  /// Writes and holds the tree that is `start` with these entries, as git::Entry::At gives them.
  std::string TreeWith(const std::string& start, const Strings& entries);
  Company& company() { return company_; }
  /// Before the first run of this command.
  void BringBackCheckouts();

 private:
  const git::Repository& repository_;
  Protection& protection_;
  std::string id_;
  Lazy<Strings> included_;
  Company company_{directory() / "company.json"};
  git::HeldObjects held_{repository_};
  Lazy<bool> has_checkouts_;
  std::mutex mutex_;
  Strings compared_;
  std::vector<git::Change> changes_;
};

}  // namespace bottega::proof
