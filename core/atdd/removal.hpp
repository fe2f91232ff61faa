// `prune`
#pragma once

#include "core/atdd/story.hpp"

namespace bottega::atdd {

/// Clears the worktrees and snapshots of the stories whose final pull requests are merged, and
/// gives their names. What the worktrees held is saved first.
Strings Prune(Context& context, const git::Repository& repository);

}  // namespace bottega::atdd
