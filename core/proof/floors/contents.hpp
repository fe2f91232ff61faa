#pragma once

#include "core/proof/proof.hpp"

namespace bottega::proof {

/// Checks the work, and each commit that would be pushed, for junk and leaks. Secrets, conflict
/// markers in the work and edits inside a submodule refuse; all else is a finding.
Proof CheckContents(const FloorInput& input);

}  // namespace bottega::proof
