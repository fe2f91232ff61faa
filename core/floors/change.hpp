// Floors that only read git.
#pragma once

#include "core/dispatch/workspace.hpp"
#include "core/engine/history.hpp"

namespace bottega::floors {

inline constexpr const char* kChange = "change";
inline constexpr const char* kConflicts = "conflicts";

/// Refuses work that is the same as its base.
engine::FloorChecked CheckChange(Workspace& workspace, const std::string& base_commit);

/// Refuses work that adds conflict markers to its base.
engine::FloorChecked CheckConflicts(Workspace& workspace, const std::string& base_commit);

}  // namespace bottega::floors
