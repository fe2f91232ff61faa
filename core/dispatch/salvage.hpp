// What a worktree holds that no snapshot does, and that exists nowhere else.
#pragma once

#include "core/dispatch/workspace.hpp"
#include "core/system/reporter.hpp"

namespace bottega {

/// Before files are removed or replaced: keeps inner repositories, what is only in the index, and
/// included files that were edited, and says where. Files go below `node_dir`. It goes by the
/// workspace's last look.
void Salvage(Workspace& workspace, const fs::path& node_dir, Reporter& reporter);

}  // namespace bottega
