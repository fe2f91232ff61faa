#include "core/proof/floors.hpp"

#include <array>

#include "core/proof/findings.hpp"
#include "core/proof/floors/change.hpp"
#include "core/proof/floors/checks.hpp"
#include "core/proof/floors/contents.hpp"
#include "core/proof/floors/kept_tests.hpp"
#include "core/proof/floors/loosened.hpp"
#include "core/proof/floors/mutants.hpp"
#include "core/proof/floors/new_tests.hpp"
#include "core/proof/floors/reach.hpp"
#include "core/proof/floors/tests.hpp"

namespace bottega::proof {
namespace {

bool HasNoSuite(const Settings& settings) { return settings.test_cmd.empty(); }

constexpr std::array kFloors{
    Floor{kChange, CheckChange},
    Floor{kConflicts, CheckConflicts},
    Floor{.name = kQuickTests,
          .check = CheckQuickTests,
          .is_idle = [](const Settings& settings) { return settings.quick_test_cmd.empty(); }},
    Floor{kTests, CheckTests},
    Floor{.name = kContents, .check = CheckContents, .holds_for_all_work = true},
    Floor{.name = kKeptTests, .check = CheckKeptTests, .holds_for_all_work = true},
    Floor{.name = kNewTests,
          .check = CheckNewTests,
          .holds_for_all_work = true,
          .is_idle = HasNoSuite},
    Floor{.name = kReach, .check = CheckReach, .holds_for_all_work = true, .is_idle = HasNoSuite},
    Floor{
        .name = kMutants, .check = CheckMutants, .holds_for_all_work = true, .is_idle = HasNoSuite},
    Floor{.name = kLoosened, .check = CheckLoosened, .holds_for_all_work = true},
    Floor{.name = kFindings, .check = CheckFindings, .label = kUnseenFindings},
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
    if (floor.holds_for_all_work && !Has(floors, floor.name))
      floors.emplace(std::ranges::find(floors, kFindings), floor.name);
  }
}

}  // namespace bottega::proof
