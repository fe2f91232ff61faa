// One role's turn on a task: the dispatch, and what it changes in task.md.
#pragma once

#include "core/task/briefing.hpp"

namespace bottega::task {

/// Records the intent, dispatches, applies the result and records it.
void TakeTurn(Session& session, const Turn& turn);

/// Settles what a dead bottega left under way. True if it left the task running.
bool Recover(Session& session);

/// task.md as a run left it.
fs::path DocumentAfter(const fs::path& run_dir);

}  // namespace bottega::task
