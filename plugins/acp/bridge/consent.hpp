// Which of the things that an agent asks to do are allowed.
#pragma once

#include <filesystem>
#include <set>

#include <bottega/harness.hpp>

namespace bottega::acp {

struct ToolCall {
  std::string kind;   ///< As the protocol names it.
  std::string words;  ///< Its command, or else its title.
  bool has_command = false;
  std::set<std::filesystem::path> paths;
};

/// It follows links.
bool IsWithin(const std::filesystem::path& path, const std::filesystem::path& directory);

bool IsAllowed(const ToolCall& call, const sdk::Permissions& permissions,
               const std::filesystem::path& worktree);

}  // namespace bottega::acp
