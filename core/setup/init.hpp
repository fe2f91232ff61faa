#pragma once

#include "core/config/config.hpp"

namespace bottega {

/// Writes the starter configuration as config.json. False when there is one already.
bool WriteStarterConfig(const Paths& paths, const StarterFilter& is_allowed);

}  // namespace bottega
