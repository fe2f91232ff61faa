// `bottega guard`: the hook that a harness runs before an agent's file tool writes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/system/files.hpp"

namespace bottega {

struct Territory {
  fs::path worktree;
  fs::path checkout;  ///< The user's own.
  std::vector<fs::path> also_writable;
};

/// Why `target` may not be written, with the path that was probably meant. Nothing if it may.
std::optional<std::string> ObjectToWrite(const Territory& territory, const fs::path& target);

/// Reads a hook's {"tool_input": {"file_path"}, "cwd"} and refuses a write that is out of bounds.
/// Outside a dispatch it guards the user's checkout from work in one of bottega's worktrees.
void Guard(std::string_view hook_input);

}  // namespace bottega
