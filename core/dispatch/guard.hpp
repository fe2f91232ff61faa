// `bottega guard`: the hook that a harness runs before an agent's file tool writes.
#pragma once

#include <string_view>

namespace bottega {

/// Reads a hook's {"tool_input": {"file_path"}, "cwd"} and refuses a write that is out of bounds.
/// Outside a dispatch it guards the user's checkout from work in one of bottega's worktrees.
void Guard(std::string_view hook_input);

}  // namespace bottega
