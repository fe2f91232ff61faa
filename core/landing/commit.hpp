#pragma once

#include "core/node/node.hpp"

namespace bottega {

/// A hook of the user's objects to the work, which an agent may be able to mend.
struct HookRefusal : Error {
  explicit HookRefusal(Error error) : Error(std::move(error)) {}
};

/// Refuses a worktree that has been switched away from `branch`.
void RequireOnBranch(Workspace& workspace, const std::string& branch);

/// `why` is cut if it is long, and its long lines are wrapped.
std::string CommitMessageOf(const std::string& subject, const std::string& why,
                            const std::string& last_line);

/// Commits the work, without leftovers, through the user's hooks and signing. This also concludes
/// a merge that is under way. Does nothing when there is nothing to commit.
void CommitWork(const git::Repository& repository, Workspace& workspace,
                const std::string& message);

/// Merges `commit` into a branch whose work is committed. With conflicts, the merge stays under
/// way.
void MergeInto(Workspace& workspace, const std::string& commit, const std::string& message);

/// Saves and records the work as a merge of `commit` has left it. From here on it counts from
/// `base`.
void RecordMerge(Node& node, const std::string& commit, const std::string& base);

bool IsMerging(const Workspace& workspace);
Strings ConflictsIn(const Workspace& workspace);

}  // namespace bottega
