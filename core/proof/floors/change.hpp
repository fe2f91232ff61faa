// Floors that only read git.
#pragma once

#include "core/proof/proof.hpp"

namespace bottega::proof {

/// Refuses work that is the same as its base.
Proof CheckChange(const FloorInput& input);

/// Refuses work that adds conflict markers to its base, or has conflicts that nobody has seen.
Proof CheckConflicts(const FloorInput& input);

}  // namespace bottega::proof
