#pragma once

#include "core/config/paths.hpp"
#include "core/engine/history.hpp"
#include "core/engine/route.hpp"

namespace bottega {

/// profiles/routes/<name>.json
engine::Route LoadRoute(const Paths& paths, const std::string& name);

/// Limits that give each budget of `route` this many tries, counting the one under way.
std::map<std::string, int> FreshLimits(const engine::Route& route, const engine::Position& position,
                                       int tries);

}  // namespace bottega
