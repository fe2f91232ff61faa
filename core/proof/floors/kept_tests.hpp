#pragma once

#include "core/proof/proof.hpp"

namespace bottega::proof {

/// Checks that each test that passed on the base branch still runs, and that the original versions
/// of those tests pass on the changed code.
Proof CheckKeptTests(const FloorInput& input);

}  // namespace bottega::proof
