#pragma once

#include "core/config/paths.hpp"

namespace bottega {

/// Writes the starter configuration as config.json. False when there is one already.
bool WriteStarterConfig(const Paths& paths);

}  // namespace bottega
