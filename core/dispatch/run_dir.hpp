// The folders that an agent is given, before it starts and after it has gone.
#pragma once

#include "core/dispatch/dispatch.hpp"
#include "core/dispatch/launcher.hpp"

namespace bottega {

void LayOutRunDir(const JobContext& job, const Workspace& workspace, const Assignment& assignment);

/// For the TemporaryDirectory that holds the harness's files.
std::string PrivateDirPrefix(const Agent& agent, const fs::path& run_dir);
/// Removes the private folders that a crashed bottega left beside the receipts.
void RemovePrivateDirs(const fs::path& run_dir);

Reach ReachOf(const Assignment& assignment, const sdk::Launch& launch, const fs::path& private_dir);

/// bottega reads the run directory with its user's rights, so a link there would show it what a
/// sandbox hid from the agent.
void RemoveAllButFiles(const fs::path& run_dir);
/// Masks the files that the agent wrote. bottega's own are masked as they are written.
void MaskAgentsFiles(const Masker& masker, const fs::path& run_dir);

}  // namespace bottega
