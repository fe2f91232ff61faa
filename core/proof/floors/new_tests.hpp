#pragma once

#include "core/proof/proof.hpp"

namespace bottega::proof {

/// Holds that a test which comes with code fails without that code, and that none is flaky.
/// The proof names those that do fail without it.
Proof CheckNewTests(const Trial& trial);

}  // namespace bottega::proof
