// Whether work has reached its target, by the target's own history.
#pragma once

#include <bottega/forge.hpp>

#include "core/git/git.hpp"

namespace bottega {

/// Whether `tip` contains the work of `commit`: either as an ancestor or, after a squash or a
/// rebase, because merging `commit` in would change nothing.
bool HoldsWorkOf(const git::Git& git, const std::string& tip, const std::string& commit);

/// Whether the history of `tip`, which was rewritten so that it lacks `commit`, still makes the
/// change from `base` to `commit`.
bool HoldsChangeOf(const git::Git& git, const std::string& tip, const std::string& base,
                   const std::string& commit);

/// Whether `tip` has the commit by which the forge says that it merged `pull`.
bool HoldsMergeOf(const git::Git& git, const std::string& tip, const sdk::Pull& pull);

}  // namespace bottega
