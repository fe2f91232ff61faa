#include "core/runner/routes.hpp"

#include "core/system/json_file.hpp"

namespace bottega {

engine::Route LoadRoute(const Paths& paths, const std::string& name) {
  return ReadSettings<engine::Route>(paths.profiles / "routes" / (name + ".json"));
}

std::map<std::string, int> FreshLimits(const engine::Route& route, const engine::Position& position,
                                       int tries) {
  std::map<std::string, int> limits;
  for (const engine::Step& step : route.steps) {
    for (const engine::Edge& edge : step.edges) {
      if (!edge.budget.empty()) limits[edge.budget] = position.Try(edge.budget) + tries - 1;
    }
  }
  return limits;
}

}  // namespace bottega
