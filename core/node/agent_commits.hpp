// Agents are told to leave committing to bottega, and some commit all the same.
#pragma once

#include "core/node/node.hpp"

namespace bottega {

/// Undoes the commits of a dispatch unless they can be pushed as they are: one may hold a secret,
/// close an issue or mention somebody, or have skipped the user's hooks. Their files stay, for
/// bottega to commit, and a merge that they made is under way again. An agent could not do this
/// itself, since its view of git lets the branch move only forward.
void UndoUnfitCommits(Node& node, const Receipt& receipt);

}  // namespace bottega
