// Deletes from a worktree what will be made again, and shields the rest while setup makes it.
#pragma once

#include "core/dispatch/workspace.hpp"

namespace bottega {

// Each of these two deletes a place whole or not at all, and gives the bytes that this freed. What
// may be someone's work stays, and so does everything in a worktree that the user lends.
/// If it deletes anything, the worktree needs setup again.
std::int64_t RemoveProductsOfSetup(Workspace& workspace);
/// Those that the test command builds. Dependencies stay, since a hook may need them.
std::int64_t RemoveBuildFolders(Workspace& workspace);

/// The places that setup made and that now hold someone's work, among the `untracked` places.
Strings PlacesOfSetupWithWork(Workspace& workspace, const Strings& untracked);
/// Moves those places out of the reach of another setup. It finds a copy of each single file.
void SetAside(const Workspace& workspace, const Strings& places);
/// Puts what was set aside in the place of whatever setup made there.
void PutBackWhatWasSetAside(const Workspace& workspace);

}  // namespace bottega
