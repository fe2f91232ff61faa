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
  std::string folder;     ///< Where in the worktree it runs.
  Environment variables;  ///< Beside bottega's own.
  Environment additions;  ///< To variables that the project may set too.
  Strings writable;       ///< Beside the worktree.
  Sink on_output;
};

/// Runs it under a keeper, in a worktree that has a view. See RequireOwnEnding.
Ending LaunchShell(const JobSite& site, const git::Git& worktree, const ShellCommand& command);

/// Throws if the command was interrupted, and a LauncherError if its launcher failed.
void RequireOwnEnding(const Ending& ending);

/// The end of a log, fit to show. Empty when the log is gone.
std::string TailOfLog(const fs::path& log);

}  // namespace bottega
