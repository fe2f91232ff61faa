// An author's recordings of an agent's stdout, and what the plugin must make of each.
#pragma once

#include "core/kit/fixture.hpp"

namespace bottega::kit {

/// One check for each recording. Refuses a directory whose files and expected.json do not agree.
std::vector<Check> RecordingChecks(const fs::path& directory);

}  // namespace bottega::kit
