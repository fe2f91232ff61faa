// Runs one of bottega.json's commands in a worktree.
#pragma once

#include "core/dispatch/job_context.hpp"
#include "core/process/keeper.hpp"

namespace bottega {

struct ShellCommand {
  std::string line;   ///< For `sh -c`.
  Strings arguments;  ///< The line's "$@".
  double timeout_seconds = 0;
  std::string launcher;
  fs::path log;
  bool confined = true;
  std::string folder;          ///< The working directory, relative to the worktree.
  bool limits_memory = false;  ///< To 4 GiB for each process.
  Environment variables;       ///< Set in addition to bottega's own.
  Environment additions;       ///< Added to variables that the project may set too.
  Strings writable;            ///< Writable paths other than the worktree.
  Sink on_output;
};

/// Runs the command under a keeper, in a worktree that has a view of git. See RequireOwnEnding.
Ending LaunchShell(const JobContext& job, const git::Git& worktree, const ShellCommand& command);

/// Throws if the command was interrupted, and a LauncherError if its launcher failed.
void RequireOwnEnding(const Ending& ending);

/// The end of a log, fit to show. Empty when the log is gone.
std::string TailOfLog(const fs::path& log);

}  // namespace bottega
