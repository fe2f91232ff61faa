// The checks (floors) that any process may use. A new one needs a file and a row in floors.cpp.
#pragma once

#include "core/proof/proof.hpp"

namespace bottega::proof {

struct Floor {
  const char* name;
  Proof (*check)(const FloorInput&);
  bool holds_for_all_work = false;  ///< Each step that proves work gets it, in every process.
  /// Whether the settings leave nothing to check, so that routes drop this floor.
  bool (*is_idle)(const Settings&) = nullptr;
  const char* label = nullptr;  ///< A result label that routes may have an edge for.
};

/// Null when there is none.
const Floor* FindFloor(const std::string& name);

Strings IdleFloors(const Settings& settings);

/// Adds to `floors` the missing ones that hold for all work. kFindings stays last.
void AddFloorsOfAllWork(Strings& floors);

}  // namespace bottega::proof
