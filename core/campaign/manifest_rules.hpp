#pragma once

#include "core/campaign/manifest.hpp"

namespace bottega::campaign {

/// The first thing that is wrong with the manifest, if any.
std::optional<std::string> FaultIn(const Manifest& manifest);

}  // namespace bottega::campaign
