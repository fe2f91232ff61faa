// The contracts of bottega.forge/1 and bottega.tracker/1, as far as they hold without a server.
#pragma once

#include "core/kit/fixture.hpp"

namespace bottega::kit {

std::vector<Check> ForgeChecks();
std::vector<Check> TrackerChecks();

}  // namespace bottega::kit
