// Finds the commits that a force-push took off a branch, and that other work still holds.
#pragma once

#include "core/git/repository.hpp"

namespace bottega::git {

/// The whole ids that follow `prefix` at the start of a line of `text`.
Strings IdsAfter(std::string_view prefix, std::string_view text);

/// Where this clone has seen the remote's branch, by the reflog of its remote-tracking ref.
Strings FormerTipsOf(const Repository& repository, const std::string& remote,
                     const std::string& branch);

/// The commits at which `head` forks from the history that a branch has lost, newest first. The
/// branch is at `tip` now, and once held each of `former`. Empty when the branch only moved on.
Strings RemovedForks(const Git& git, const Strings& former, const std::string& tip,
                     const std::string& head);

}  // namespace bottega::git
