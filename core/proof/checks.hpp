#pragma once

#include "core/proof/proof.hpp"

namespace bottega::proof {

inline constexpr const char* kChecks = "checks";

/// Runs each command of "checks" in bottega.json, up to the first that does not pass.
Proof RunChecks(const Trial& trial);

}  // namespace bottega::proof
