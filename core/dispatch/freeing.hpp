#pragma once

#include "core/dispatch/workspace.hpp"

namespace bottega {

/// Deletes the dependencies and build folders in a worktree, which then needs setup again. All that
/// may be someone's work stays in place. Gives the bytes that this freed.
std::int64_t GiveUpProducts(Workspace& workspace);

}  // namespace bottega
