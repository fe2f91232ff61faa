#pragma once

#include "core/config/paths.hpp"
#include "core/engine/route.hpp"

namespace bottega {

/// profiles/routes/<name>.json
engine::Route LoadRoute(const Paths& paths, const std::string& name);

}  // namespace bottega
