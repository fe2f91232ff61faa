#pragma once

#include "core/proof/proof.hpp"

namespace bottega::proof {

/// Checks that the work weakens no assertion, and switches off no test or step of CI. It only reads
/// the change, and runs nothing.
Proof CheckLoosened(const FloorInput& input);

}  // namespace bottega::proof
