// What a worktree holds that no snapshot does, and that exists nowhere else.
#pragma once

#include "core/dispatch/workspace.hpp"
#include "core/system/reporter.hpp"

namespace bottega {

/// Before files are removed or replaced: keeps inner repositories, what is only in the index, and
/// included files that were edited, and says where. Files go below `node_dir`. It goes by the
/// workspace's last look.
void Salvage(Workspace& workspace, const fs::path& node_dir, Reporter& reporter);

/// Before the whole worktree is removed: the same, and the ignored files that may be work.
void SalvageBeforeRemoval(Workspace& workspace, const fs::path& node_dir, Reporter& reporter);

/// The files from .worktreeinclude that differ from the user's.
Strings EditedIncludedFiles(const Workspace& workspace);

}  // namespace bottega
