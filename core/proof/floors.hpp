// The floors that any process may use. A new one is a file in floors/, and a row in floors.cpp.
#pragma once

#include "core/proof/proof.hpp"

namespace bottega::proof {

struct Floor {
  const char* name;
  Proof (*check)(const Trial&);
  bool holds_for_all_work = false;  ///< Each step that proves work gets it, in every process.
  /// It has nothing to check, so routes go without it.
  bool (*is_idle)(const Settings&) = nullptr;
  const char* label = nullptr;  ///< One that may have an edge.
};

/// Null when there is none.
const Floor* FindFloor(const std::string& name);

Strings IdleFloors(const Settings& settings);

/// Adds those that hold for all work to `floors`, unless they are there. kFindings stays the last.
void AddFloorsOfAllWork(Strings& floors);

}  // namespace bottega::proof
