#pragma once

#include "core/proof/proof.hpp"

namespace bottega::proof {

struct ReachResult {
  Proof proof;
  int run = 0;                 ///< How many changed statements the tests ran.
  std::vector<Place> not_run;  ///< Those that make a finding.
  Strings not_measured;
};
BOOST_DESCRIBE_STRUCT(ReachResult, (), (run, not_run, not_measured))

/// Checks that the tests run each statement that the work adds or changes.
ReachResult MeasureReach(const FloorInput& input);
Proof CheckReach(const FloorInput& input);

}  // namespace bottega::proof
