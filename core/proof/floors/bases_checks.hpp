// The commands of "checks", tried on the work with the base's scripts and settings.
#pragma once

#include "core/proof/findings.hpp"

namespace bottega::proof {

/// Adds a finding for each changed file without whose change a check would fail. Gives whether
/// that answer rests on what was set up or built for another tree.
bool TryBasesChecks(const Trial& trial, Notices& notices);

}  // namespace bottega::proof
