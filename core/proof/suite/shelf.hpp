// Runs are kept for a week, for every node and command in the repository.
#pragma once

#include "core/proof/proof.hpp"
#include "core/proof/suite/request.hpp"
#include "core/proof/suite/suite_run.hpp"

namespace bottega::proof {

/// The place of the last run with the same tree, command, included files and environment. Whoever
/// else wants it waits while this lasts, so nobody may hold two.
class Shelf {
 public:
  Shelf(const Trial& trial, const SuiteRequest& request);

  std::optional<SuiteRun> Take() const;
  void Put(const SuiteRun& run) const;

 private:
  Shelf(const Trial& trial, const std::string& key);

  const Trial& trial_;
  fs::path record_;
  fs::path results_;
  PatientLock lock_;
};

}  // namespace bottega::proof
