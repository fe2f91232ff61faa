#include "core/engine/route.hpp"

#include <algorithm>

namespace bottega::engine {

std::string StepAt(const std::string& stage, const std::string& part) { return stage + "/" + part; }

std::string StageOf(const std::string& step) { return step.substr(0, step.find('/')); }

std::string PartOf(const std::string& step) {
  return step.substr(std::min(StageOf(step).size() + 1, step.size()));
}

const Step* Route::Find(const std::string& name) const {
  const auto found = std::ranges::find(steps, name, &Step::name);
  return found == steps.end() ? nullptr : &*found;
}

const Step* Route::After(const Step& step) const {
  auto next = std::ranges::find(steps, step.name, &Step::name);
  if (next != steps.end()) next = std::ranges::find(next + 1, steps.end(), false, &Step::detour);
  return next == steps.end() ? nullptr : &*next;
}

bool Route::TakesVerdictOf(const std::string& role) const {
  return std::ranges::any_of(steps, [&](const Step& step) {
    return std::ranges::count(step.roles, role) > 0 && std::ranges::count(step.signals, kReady) > 0;
  });
}

std::string Route::LastReview() const {
  std::string last;
  for (const Step& step : steps) {
    if (!step.detour && std::ranges::count(step.signals, kReady) > 0) last = step.name;
  }
  return last;
}

void Route::RemoveStep(const std::string& name) {
  std::erase_if(steps, [&](const Step& step) { return step.name == name; });
}

void Route::RemoveFloor(const std::string& floor) {
  for (Step& step : steps) {
    std::erase(step.evidence, floor);
    std::erase(step.floors, floor);
    std::erase(step.floors_on_target, floor);
  }
}

void Route::AllowTries(int tries, const std::string& budget) {
  for (Step& step : steps) {
    for (Edge& edge : step.edges) {
      if (budget.empty() ? !edge.budget.empty() && edge.tries == 0 : edge.budget == budget)
        edge.tries = tries;
    }
  }
}

void Route::Append(Route tail, const std::string& stage) {
  for (Step& step : tail.steps) {
    step.name = StepAt(stage, step.name);
    if (!step.stands_on.empty()) step.stands_on = StepAt(stage, step.stands_on);
    for (std::string& other : step.or_stands_on) other = StepAt(stage, other);
    if (!step.on_note.empty()) step.on_note = StepAt(stage, step.on_note);
    for (Edge& edge : step.edges) {
      if (!edge.to.empty()) edge.to = StepAt(stage, edge.to);
    }
    steps.push_back(std::move(step));
  }
}

std::string MenderOf(const Step& step) {
  const auto edge = std::ranges::find(step.edges, kNeedsWork, &Edge::on);
  return edge == step.edges.end() ? "" : edge->to;
}

}  // namespace bottega::engine
