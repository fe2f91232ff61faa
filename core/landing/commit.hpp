#pragma once

#include "core/node/node.hpp"

namespace bottega {

/// One of the user's git hooks rejected the commit. An agent may be able to fix the cause.
struct HookRefusal : Error {
  explicit HookRefusal(Error error) : Error(std::move(error)) {}
};

/// Refuses a worktree that has been switched away from `branch`.
void RequireOnBranch(Workspace& workspace, const std::string& branch);

/// Builds a commit message with `why` as its body, clipped and wrapped.
std::string CommitMessageOf(const std::string& subject, const std::string& why,
                            const std::string& last_line);

/// Commits the work, without files left by tools, using the user's hooks and signing. This also
/// concludes a merge that is under way. Does nothing when there is nothing to commit.
void CommitWork(const git::Repository& repository, Workspace& workspace,
                const std::string& message);

/// Merges `commit` into a branch whose work is committed. Conflicts leave the merge in progress.
void MergeInto(Workspace& workspace, const std::string& commit, const std::string& message);

/// Snapshots and records the worktree after a merge of `commit`. `base` becomes the node's base.
void RecordMerge(Node& node, const std::string& commit, const std::string& base);

bool IsMerging(const Workspace& workspace);
Strings ConflictsIn(const Workspace& workspace);

}  // namespace bottega
