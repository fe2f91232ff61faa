#pragma once

#include "core/proof/proof.hpp"

namespace bottega::proof {

/// Reverts each hunk of code in turn, and returns where those start that no test notices. The suite
/// must pass on the work.
std::vector<Place> FindUnguardedHunks(const FloorInput& input, Reporter& reporter);

}  // namespace bottega::proof
