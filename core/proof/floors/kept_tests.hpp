#pragma once

#include "core/proof/proof.hpp"

namespace bottega::proof {

/// Holds that each test that passed on the base still runs, and that the base's tests, as they
/// were, pass on the work's code.
Proof CheckKeptTests(const Trial& trial);

}  // namespace bottega::proof
