// `rm` and `prune`
#pragma once

#include "core/task/session.hpp"

namespace bottega::task {

/// Saves the work, then removes the worktree and the local branch. Gives the ref that holds it.
std::string Remove(Session& session);

struct Pruned {
  std::string id;
  Strings kept;  ///< Refs that hold files which never reached the pull request.
};
BOOST_DESCRIBE_STRUCT(Pruned, (), (id, kept))

/// Clears the worktrees, branches and snapshots of the tasks whose pull requests are merged.
std::vector<Pruned> Prune(Context& context, const git::Repository& repository);

}  // namespace bottega::task
