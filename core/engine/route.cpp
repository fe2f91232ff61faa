#include "core/engine/route.hpp"

#include <algorithm>

namespace bottega::engine {

const Step* Route::Find(const std::string& name) const {
  const auto found = std::ranges::find(steps, name, &Step::name);
  return found == steps.end() ? nullptr : &*found;
}

const Step* Route::After(const Step& step) const {
  auto next = std::ranges::find(steps, step.name, &Step::name);
  if (next != steps.end()) next = std::ranges::find(next + 1, steps.end(), false, &Step::detour);
  return next == steps.end() ? nullptr : &*next;
}

void Route::RemoveStep(const std::string& name) {
  std::erase_if(steps, [&](const Step& step) { return step.name == name; });
}

void Route::RemoveFloor(const std::string& floor) {
  for (Step& step : steps) {
    std::erase(step.evidence, floor);
    std::erase(step.floors, floor);
  }
}

void Route::Append(Route tail, const std::string& prefix) {
  for (Step& step : tail.steps) {
    step.name.insert(0, prefix);
    if (!step.stands_on.empty()) step.stands_on.insert(0, prefix);
    for (Edge& edge : step.edges) {
      if (!edge.to.empty()) edge.to.insert(0, prefix);
    }
    steps.push_back(std::move(step));
  }
}

}  // namespace bottega::engine
