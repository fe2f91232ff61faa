// Runs are kept for a week, for every node and command in the repository.
#pragma once

#include "core/proof/proof.hpp"
#include "core/proof/suite/request.hpp"
#include "core/proof/suite/suite_run.hpp"

namespace bottega::proof {

/// Locks the cache entry for one tree, command, set of included files and environment. Others who
/// want that entry wait while this object exists, so never hold two.
class RunCache {
 public:
  RunCache(const FloorInput& input, const SuiteRequest& request);

  std::optional<SuiteRun> Take() const;
  void Put(const SuiteRun& run) const;

 private:
  RunCache(const FloorInput& input, const std::string& key);

  const FloorInput& input_;
  fs::path record_;
  fs::path results_;
  PatientLock lock_;
};

}  // namespace bottega::proof
