#pragma once

#include <string>

#include "core/dispatch/workspace.hpp"

namespace bottega {

/// A hook of the user's objects to the work, which an agent may be able to mend.
struct HookRefusal : Error {
  explicit HookRefusal(Error error) : Error(std::move(error)) {}
};

/// Refuses a worktree that has been switched away from `branch`.
void RequireOnBranch(Workspace& workspace, const std::string& branch);

/// Commits the work, without leftovers, through the user's hooks and signing. This also concludes
/// a merge that is under way. Does nothing when there is nothing to commit.
void CommitWork(const git::Repository& repository, Workspace& workspace,
                const std::string& message);

/// Merges `commit` into a branch whose work is committed. Gives the files in conflict; with any,
/// the merge stays under way.
Strings MergeInto(Workspace& workspace, const std::string& commit, const std::string& message);

bool IsMerging(const Workspace& workspace);
Strings ConflictsIn(const Workspace& workspace);

}  // namespace bottega
