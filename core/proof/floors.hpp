// The floors that any process may use. A new one is a file of its own, and a row in floors.cpp.
#pragma once

#include "core/proof/proof.hpp"

namespace bottega::proof {

inline constexpr const char* kChange = "change";
inline constexpr const char* kConflicts = "conflicts";
inline constexpr const char* kTests = "tests";
inline constexpr const char* kQuickTests = "quick-tests";
/// The suite on a tree alone, without the ignored files and leftovers that a worktree gathers.
inline constexpr const char* kFreshTests = "fresh-tests";
/// A failing command tried on the base. It informs, and decides nothing, so no route names it.
inline constexpr const char* kBaseTests = "base-tests";

struct Floor {
  const char* name;
  Proof (*check)(const Trial&);
  bool holds_for_all_work = false;  ///< Each step that proves work gets it, in every process.
  /// It has nothing to check, so routes go without it.
  bool (*is_idle)(const Settings&) = nullptr;
};

/// Null when there is none.
const Floor* FindFloor(const std::string& name);

Strings IdleFloors(const Settings& settings);

/// Adds those that hold for all work to `floors`, unless they are there.
void AddFloorsOfAllWork(Strings& floors);

}  // namespace bottega::proof
