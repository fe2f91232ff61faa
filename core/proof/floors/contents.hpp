#pragma once

#include "core/proof/proof.hpp"

namespace bottega::proof {

/// Holds that neither the work nor a commit that would be pushed with it has junk or a leak.
/// Secrets, conflict markers in the work and edits inside a submodule refuse; all else is a
/// finding.
Proof CheckContents(const Trial& trial);

}  // namespace bottega::proof
