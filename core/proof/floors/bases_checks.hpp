// The commands of "checks", tried on the work with the base's scripts and settings.
#pragma once

#include "core/proof/findings.hpp"

namespace bottega::proof {

/// Adds a finding for each changed file that makes a check fail when it is reverted. Returns
/// whether that result relied on setup or build output from another tree.
bool TryBasesChecks(const FloorInput& input, Notices& notices);

}  // namespace bottega::proof
