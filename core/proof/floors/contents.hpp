#pragma once

#include "core/proof/proof.hpp"

namespace bottega::proof {

/// Holds that neither the work nor a commit that would be pushed with it has junk or a leak.
/// Conflict markers and secrets refuse; all else is a finding.
Proof CheckContents(const Trial& trial);

}  // namespace bottega::proof
