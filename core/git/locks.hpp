// Git guards each file that it changes with a FILE.lock, and fails rather than waits for one.
#pragma once

#include <functional>

#include "core/git/repository.hpp"

namespace bottega::git {

/// Tries again for a while when git trips over a lock, or over a worktree that is being added.
Completed AttemptBesideOthers(const std::function<Completed()>& attempt);

/// Removes the locks that a killed git left on the shared refs and settings, and in bottega's
/// worktrees. A lock that a live git may hold stays, and so do those of the user's checkouts.
void RemoveStaleLocks(const Repository& repository);

/// Waits, for up to git's timeout, while a git that outlived its bottega works in the worktree.
void AwaitGitIn(const Git& worktree);

}  // namespace bottega::git
