// `pr`
#pragma once

#include <bottega/forge.hpp>

#include "core/task/task.hpp"

namespace bottega::task {

struct PullReport {
  sdk::Pull pull;
  bool existed = false;
  std::string merge_commands;  ///< For one that has no web page.
  /// Nothing was pushed: a move or a merge changed the work, and Resume has to prove it first.
  bool needs_loop = false;
};

/// Commits, pushes, and opens the pull request or refreshes it. It never merges.
/// `title`, if given, is the subject and the title from here on.
PullReport OpenPullRequest(Task& task, bool draft, const std::string& title = {});

void CommitTask(Task& task);

}  // namespace bottega::task
