// `plugin new`: a plugin to start from.
#pragma once

#include "core/config/paths.hpp"
#include "core/system/text.hpp"

namespace bottega::kit {

/// Makes the folder `name` in `parent`, which must not have one, and gives the names of its files.
Strings WriteScaffold(const Paths& paths, const std::string& kind, const fs::path& parent,
                      const std::string& name);

}  // namespace bottega::kit
