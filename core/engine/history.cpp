#include "core/engine/history.hpp"

namespace bottega::engine {
namespace {

void Visit(Position& position, const std::string& step) {
  position.step = step;
  position.unfinished.clear();
  position.work.clear();
  position.floors.clear();
  position.gate.reset();
}

void Update(Position& position, const Entered& entered) {
  if (entered.passed) position.passed[position.step] = *entered.passed;
  if (!entered.spends.empty()) ++position.spent[entered.spends];
  Visit(position, entered.step);
}

void Update(Position& position, const Resumed& resumed) {
  if (position.parked) position.work.erase(position.parked->worker);
  std::erase_if(position.work, [](const auto& entry) { return entry.second.failure.has_value(); });
  // The person may have mended whatever a floor ran into.
  position.floors.clear();
  position.parked.reset();
  position.finished.reset();
  for (const auto& [budget, limit] : resumed.limits) position.limits[budget] = limit;
  if (!resumed.spends.empty()) ++position.spent[resumed.spends];
  if (!resumed.step.empty()) Visit(position, resumed.step);
}

void Update(Position& position, const WorkStarted& started) {
  position.work.erase(started.worker);
  position.unfinished[started.worker] = started;
}

void Update(Position& position, const WorkFinished& finished) {
  position.unfinished.erase(finished.worker);
  if (!finished.repeats) position.work[finished.worker] = finished;
}

void Update(Position& position, const Proof& checked) { position.floors[checked.floor] = checked; }

void Update(Position& position, const GateOpened& opened) { position.gate = opened.subject; }

void Update(Position& position, const Parked& parked) {
  position.parked = parked;
  position.finished.reset();
}

void Update(Position& position, const Finished& finished) {
  position.passed[position.step] = finished.subject;
  position.finished = finished.subject;
}

}  // namespace

void Position::Apply(const Transition& transition) {
  std::visit([this](const auto& alternative) { Update(*this, alternative); }, transition);
}

int Position::Try(const std::string& budget) const {
  return spent.contains(budget) ? spent.at(budget) + 1 : 1;
}

int Position::Limit(const std::string& budget) const {
  return limits.contains(budget) ? limits.at(budget) : 1;
}

}  // namespace bottega::engine
