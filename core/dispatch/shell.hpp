// Runs one of bottega.json's commands in a worktree.
#pragma once

#include "core/dispatch/site.hpp"
#include "core/process/keeper.hpp"

namespace bottega {

struct ShellCommand {
  std::string line;   ///< For `sh -c`.
  Strings arguments;  ///< Its "$@".
  double timeout_seconds = 0;
  std::string launcher;
  fs::path log;
  bool confined = true;
};

/// Runs it under a keeper, as a visitor. What it does to the work is saved and then undone, so that
/// its result speaks of the tree that it was given. Throws when interrupted, and a LauncherError
/// when the launcher fails.
Ending RunShell(const JobSite& site, Workspace& workspace, const ShellCommand& command);

/// The end of a log, fit to show. Empty when the log is gone.
std::string TailOfLog(const fs::path& log);

}  // namespace bottega
