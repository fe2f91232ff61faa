// `prune`
#pragma once

#include "core/atdd/story.hpp"

namespace bottega::atdd {

/// Clears the worktrees and snapshots of the stories whose final pull requests are merged, and
/// gives the bytes freed by each one's name. What the worktrees held is saved first.
std::map<std::string, std::int64_t> Prune(Context& context, const git::Repository& repository);

}  // namespace bottega::atdd
