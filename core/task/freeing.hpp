#pragma once

#include "core/task/task.hpp"

namespace bottega::task {

/// If the task is done and its pull request holds all of its work, deletes the dependencies and
/// build folders in its worktree. Whatever needs them later runs setup_cmd again.
void FreeIfFinished(Task& task);

}  // namespace bottega::task
