// `rm` and `prune`
#pragma once

#include "core/task/task.hpp"

namespace bottega::task {

/// Saves the work, then removes the worktree and the local branch. Gives the ref that holds it.
std::string Remove(Task& task);

struct Pruned {
  std::string id;
  Strings kept;  ///< Refs that hold files which never reached the pull request.
  std::int64_t freed_bytes = 0;
};
BOOST_DESCRIBE_STRUCT(Pruned, (), (id, kept, freed_bytes))

/// Clears the worktrees, branches and snapshots of the tasks whose pull requests are merged.
std::vector<Pruned> Prune(Run& run);

}  // namespace bottega::task
