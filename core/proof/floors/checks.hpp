#pragma once

#include "core/proof/proof.hpp"

namespace bottega::proof {

/// Runs each command of "checks" in bottega.json, up to the first that does not pass.
Proof RunChecks(const FloorInput& input);

}  // namespace bottega::proof
