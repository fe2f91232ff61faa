// Runs are kept by tree and command, for every node and command in the repository.
#pragma once

#include "core/proof/suite/suite_run.hpp"
#include "core/proof/suite/testing.hpp"
#include "core/system/lock.hpp"

namespace bottega::proof {

/// The place of one run. Whoever else wants the same one waits while this lasts.
class Shelf {
 public:
  /// `key` is a hash of all that the run depends on.
  Shelf(const Testing& testing, const std::string& key);

  /// Nothing when there is none, or it is too old to go by.
  std::optional<SuiteRun> Take(EpochSeconds now) const;
  void Put(const SuiteRun& run) const;

 private:
  fs::path record_;
  fs::path results_;
  PatientLock lock_;
};

}  // namespace bottega::proof
