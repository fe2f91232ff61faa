#include "core/proof/floors.hpp"

#include <array>

#include "core/proof/change.hpp"
#include "core/proof/checks.hpp"
#include "core/proof/suite.hpp"

namespace bottega::proof {
namespace {

constexpr std::array kFloors{
    Floor{kChange, CheckChange},
    Floor{.name = kConflicts, .check = CheckConflicts, .holds_for_all_work = true},
    Floor{kQuickTests, [](const Trial& trial) { return Suite(trial).Check(kQuickTests); }},
    Floor{kTests, [](const Trial& trial) { return Suite(trial).Check(kTests); }},
    Floor{kFreshTests, [](const Trial& trial) { return Suite(trial).CheckFresh(); }},
    Floor{.name = kChecks,
          .check = RunChecks,
          .holds_for_all_work = true,
          .is_idle = [](const Settings& settings) { return settings.checks.empty(); }},
};

}  // namespace

const Floor* FindFloor(const std::string& name) {
  const auto* found = std::ranges::find(kFloors, name, &Floor::name);
  return found == kFloors.end() ? nullptr : found;
}

Strings IdleFloors(const Settings& settings) {
  Strings idle;
  for (const Floor& floor : kFloors) {
    if (floor.is_idle != nullptr && floor.is_idle(settings)) idle.emplace_back(floor.name);
  }
  return idle;
}

void AddFloorsOfAllWork(Strings& floors) {
  for (const Floor& floor : kFloors) {
    if (floor.holds_for_all_work && !Has(floors, floor.name)) floors.emplace_back(floor.name);
  }
}

}  // namespace bottega::proof
