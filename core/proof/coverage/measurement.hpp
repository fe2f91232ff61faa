// What the floors `reach` and `mutants` both start from.
#pragma once

#include "core/proof/coverage/probed_suite.hpp"

namespace bottega::proof {

/// Finds the changed statements, and runs the suite with probes if there are any and it passes.
struct Measurement {
  explicit Measurement(const FloorInput& input);
  Measurement(const Measurement&) = delete;
  Measurement& operator=(const Measurement&) = delete;

  Suite suite;
  std::optional<Proof> not_tried;  ///< Set if the suite does not pass.
  WorkFiles files;
  ChangedCode code;
  std::optional<ProbedSuite> probed;  ///< Set unless `code` has no file, or the suite has no test.
};

}  // namespace bottega::proof
