// `pr`
#pragma once

#include <bottega/forge.hpp>

#include "core/task/task.hpp"

namespace bottega::task {

struct PullReport {
  sdk::Pull pull;
  bool existed = false;
};

/// Commits, pushes, and opens the pull request or refreshes it. It never merges.
PullReport OpenPullRequest(Task& task, bool draft);

/// Commits the task's work with its title as the subject.
void CommitTask(Task& task);

}  // namespace bottega::task
