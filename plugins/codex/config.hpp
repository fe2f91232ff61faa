// What bottega has to know of Codex's own configuration.
#pragma once

#include <bottega/plugin.hpp>

namespace bottega::codex {

/// With a slash at its end.
std::string HomeOf(const sdk::Profile& profile);

/// The variables from which providers take a key or a header, in the user's files and in `args`.
sdk::Strings ProviderVariables(const sdk::Profile& profile, const sdk::Strings& args);

/// The names of the MCP servers that Codex would start in the worktree.
sdk::Strings McpServers(const sdk::Host& host, const std::string& program,
                        const sdk::LaunchRequest& request);

}  // namespace bottega::codex
