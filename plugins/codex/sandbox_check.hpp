// Where Codex's sandbox cannot start, each command fails and the run still ends as a good one.
#pragma once

#include <bottega/plugin.hpp>

namespace bottega::codex {

/// Throws when the sandbox cannot start on this machine.
void RequireSandbox(const sdk::Host& host, const std::string& program, const sdk::Profile& profile);

/// Makes the launch try the sandbox first. A launcher may confine the job, or run it elsewhere.
void TrySandboxFirst(const std::string& private_dir, sdk::Launch& launch);

}  // namespace bottega::codex
