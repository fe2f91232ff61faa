// `rm` and `prune`
#pragma once

#include "core/task/task.hpp"

namespace bottega::task {

/// Saves the work, then removes the worktree and the local branch. Returns the saved work's ref.
std::string Remove(Task& task);

struct Pruned {
  std::string id;
  Strings kept;  ///< Refs that hold files which never reached the pull request.
  std::int64_t freed_bytes = 0;
};
BOOST_DESCRIBE_STRUCT(Pruned, (), (id, kept, freed_bytes))

/// Clears the worktrees, branches and snapshots of the tasks whose pull requests are merged.
std::vector<Pruned> Prune(Session& session);

/// If the task is done and its pull request holds all of its work, deletes from its worktree what
/// setup_cmd and the test command make again.
void RemoveProductsIfFinished(Task& task);

}  // namespace bottega::task
