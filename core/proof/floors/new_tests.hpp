#pragma once

#include "core/proof/proof.hpp"

namespace bottega::proof {

/// Checks that a new test fails without the code that it comes with, and that none is flaky. The
/// result names the tests that do fail without that code.
Proof CheckNewTests(const FloorInput& input);

}  // namespace bottega::proof
