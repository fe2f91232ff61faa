// Tells the ignored files that may be someone's work from those that a tool can make again.
#pragma once

#include <limits>

#include "core/dispatch/workspace.hpp"

namespace bottega {

/// Paths are from the top of the worktree. Those of folders end in a slash.
struct IgnoredFiles {
  Strings work;          ///< Files that nothing is known to make. Neither included nor lent.
  Strings repositories;  ///< Outside the folders of tools. They are not looked into.
};

/// Goes by the workspace's last look, and reads only the ignored folders that are no tool's. It
/// stops once it has found `most` files of work.
IgnoredFiles SortIgnoredFiles(Workspace& workspace,
                              std::size_t most = std::numeric_limits<std::size_t>::max());

}  // namespace bottega
