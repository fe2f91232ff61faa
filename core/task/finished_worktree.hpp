#pragma once

#include "core/task/task.hpp"

namespace bottega::task {

/// If the task is done and its pull request holds all of its work, deletes from its worktree what
/// setup_cmd and the test command make again.
void RemoveProductsIfFinished(Task& task);

}  // namespace bottega::task
