// The folders that an agent is given, before it starts and after it has gone.
#pragma once

#include "core/dispatch/dispatch.hpp"
#include "core/dispatch/launcher.hpp"

namespace bottega {

void LayOutRunDir(const JobSite& site, const Workspace& workspace, const Assignment& assignment);

/// For the TemporaryDirectory that holds the harness's files.
std::string PrivateDirPrefix(const Agent& agent, const fs::path& run_dir);
/// Those that a dead bottega left beside the receipts.
void RemovePrivateDirs(const fs::path& run_dir);

Reach ReachOf(const Assignment& assignment, const sdk::Launch& launch, const fs::path& private_dir);

/// bottega reads the run directory with its user's rights, so a link there would show it what a
/// sandbox hid from the agent.
void RemoveAllButFiles(const fs::path& run_dir);
/// bottega's own files are masked as they are written; these are the agent's.
void MaskAgentsFiles(const Masker& masker, const fs::path& run_dir);

}  // namespace bottega
