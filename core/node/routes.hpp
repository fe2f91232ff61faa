#pragma once

#include "core/config/paths.hpp"
#include "core/engine/history.hpp"
#include "core/engine/route.hpp"
#include "core/system/text.hpp"

namespace bottega {

/// An agent's signals beside "ready" and "needs-work": it needs a person; its piece should be
/// split.
inline constexpr const char* kBlocked = "blocked";
inline constexpr const char* kCompound = "compound";

/// profiles/routes/<name>.json, with the floors that hold for all work.
engine::Route LoadRoute(const Paths& paths, const std::string& name);

/// What a route may name, beside the floors of core/proof.
struct Vocabulary {
  /// Each with the outcomes that it has beside "ready" and "needs-work".
  std::map<std::string, Strings> floors;
  std::map<std::string, Strings> actions;
  Strings products;     ///< The outcomes that a node makes of an agent's answer.
  Strings other_steps;  ///< Those of the routes to which a node may cross.
};

/// Refuses a route that names an unknown floor, action, signal, outcome or step.
void RequireKnown(const engine::Route& route, const Vocabulary& known);

/// Limits that give each budget of `route` this many tries, counting the one under way.
std::map<std::string, int> FreshLimits(const engine::Route& route, const engine::Position& position,
                                       int tries);

}  // namespace bottega
