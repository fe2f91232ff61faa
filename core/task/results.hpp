// What a dispatch changes in task.md.
#pragma once

#include "core/task/task.hpp"

namespace bottega::task {

/// It fails the dispatch if the plan changed meanwhile, or the planner's answer is of no use.
void TakeIntoDocument(Task& task, Receipt receipt, engine::WorkFinished& finished);

/// task.md as a run left it.
fs::path DocumentAfter(const fs::path& run_dir);

}  // namespace bottega::task
