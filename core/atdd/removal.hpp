// `bottega rm` and `bottega prune`, for stories.
#pragma once

#include "core/atdd/story.hpp"

namespace bottega::atdd {

/// Saves the spec and the scenarios' work under the story's refs, removes their worktrees, and
/// closes the issues. Branches on the remote and pull requests stay.
void Remove(Story& story);

/// Removes the worktrees and snapshots of each story whose final pull request is merged, after
/// saving what the worktrees held. Returns the bytes freed, by story name.
std::map<std::string, std::int64_t> Prune(Context& context, const git::Repository& repository);

}  // namespace bottega::atdd
