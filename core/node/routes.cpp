#include "core/node/routes.hpp"

#include <fmt/core.h>

#include "core/engine/stops.hpp"
#include "core/proof/floors.hpp"
#include "core/system/json_file.hpp"

namespace bottega {
namespace {

struct Budget {
  int tries = 0;  ///< 0: the process chooses.
  std::string stop;
};
BOOST_DESCRIBE_STRUCT(Budget, (), (tries, stop))

/// A file states each budget once, for all the edges that spend it.
struct RouteFile : engine::Route {
  std::map<std::string, Budget> budgets;
};
BOOST_DESCRIBE_STRUCT(RouteFile, (engine::Route), (budgets))

void RequireKnownIn(const engine::Step& step, const Strings& steps, const Vocabulary& known) {
  const auto require = [&](bool is_known, const char* kind, const std::string& name) {
    if (is_known || name.empty()) return;
    throw Refused(
        fmt::format("the step {} of a route has the unknown {} \"{}\"", step.name, kind, name),
        "install bottega again, since its routes do not fit the program");
  };
  Strings outcomes = known.products;
  outcomes.insert(outcomes.end(), {engine::kReady, engine::kNeedsWork});
  const auto take_outcomes = [&](const auto& table, const std::string& name) {
    if (table.contains(name)) std::ranges::copy(table.at(name), std::back_inserter(outcomes));
    return table.contains(name);
  };
  for (const std::string& signal : step.signals) {
    require(Has(Strings{engine::kReady, engine::kNeedsWork, kBlocked, kCompound}, signal), "signal",
            signal);
    outcomes.push_back(signal);
  }
  require(take_outcomes(known.actions, step.action), "action", step.action);
  for (const Strings& floors : {step.evidence, step.floors, step.floors_on_target}) {
    for (const std::string& floor : floors) {
      const proof::Floor* common = proof::FindFloor(floor);
      require(take_outcomes(known.floors, floor) || common != nullptr, "floor", floor);
      if (common != nullptr && common->label != nullptr) outcomes.emplace_back(common->label);
    }
  }
  require(Has(steps, step.stands_on), "step", step.stands_on);
  require(Has(steps, step.on_note), "step", step.on_note);
  for (const std::string& other : step.or_stands_on) require(Has(steps, other), "step", other);
  for (const engine::Edge& edge : step.edges) {
    require(Has(outcomes, edge.on), "outcome", edge.on);
    require(Has(steps, edge.to), "step", edge.to);
    const std::string& reason = edge.stop.empty() && edge.to.empty() ? edge.on : edge.stop;
    require(stop::KindOf({reason}).reason == reason, "stop", reason);
  }
}

}  // namespace

engine::Route LoadRoute(const Paths& paths, const std::string& name) {
  auto file = ReadSettings<RouteFile>(paths.profiles / "routes" / (name + ".json"));
  for (engine::Step& step : file.steps) {
    if (step.proves_work) proof::AddFloorsOfAllWork(step.floors);
    for (engine::Edge& edge : step.edges) {
      if (edge.budget.empty()) continue;
      edge.tries = file.budgets[edge.budget].tries;
      edge.stop = file.budgets[edge.budget].stop;
    }
  }
  return {std::move(file.steps)};
}

void RequireKnown(const engine::Route& route, const Vocabulary& known) {
  Strings steps = known.other_steps;
  for (const engine::Step& step : route.steps) steps.push_back(step.name);
  for (const engine::Step& step : route.steps) RequireKnownIn(step, steps, known);
}

std::map<std::string, int> FreshLimits(const engine::Route& route, const engine::Position& position,
                                       int tries) {
  std::map<std::string, int> limits;
  for (const engine::Step& step : route.steps) {
    for (const engine::Edge& edge : step.edges) {
      if (edge.budget.empty()) continue;
      limits[edge.budget] = position.Try(edge.budget) + (edge.tries > 0 ? edge.tries : tries) - 1;
    }
  }
  return limits;
}

}  // namespace bottega
