#pragma once

#include "core/config/settings.hpp"
#include "core/dispatch/shell.hpp"

namespace bottega {

struct Placement {
  fs::path path;
  std::string branch;               ///< Empty for a detached HEAD.
  std::string start;                ///< The commit to cut from, if the branch does not exist.
  std::string tree;                 ///< Work to put back, if the worktree has to be made again.
  std::string refs;                 ///< The ref prefix for the worktree's snapshots.
  fs::path node_dir;                ///< Where files are saved when the worktree is removed.
  bool holds_foreign_code = false;  ///< If so, setup_cmd gets no forge token.

  fs::path setup_log() const { return node_dir / "setup.log"; }
};

ShellCommand SetupCommand(const Settings& settings, const fs::path& log);

/// Opens the worktree at `path`, if any, and repairs it after a move or a crash. Hold the node's
/// lock. Needs no settings, and runs no setup_cmd.
std::optional<Workspace> ReclaimWorkspace(const git::Repository& repository, const fs::path& path,
                                          const std::string& refs, Reporter& reporter);

/// Opens the worktree, first doing whatever it still lacks: the checkout, its submodules and the
/// files of .worktreeinclude. It may still need setup.
Workspace CheckOutWorkspace(const JobContext& job, const Placement& placement);

/// CheckOutWorkspace, then setup_cmd if needed. `read_settings` is called only in that case.
Workspace OpenWorkspace(const JobContext& job, const Placement& placement,
                        const std::function<Settings()>& read_settings);

/// Saves whatever the worktree and its branch hold, and removes both. Returns the bytes freed.
std::int64_t DiscardWorkspace(const git::Repository& repository, const Placement& placement,
                              Reporter& reporter);

/// For a worktree that is the user's: keeps what it holds, and leaves it clean and detached at
/// `commit`, with its ignored files.
void HandBackWorkspace(Workspace& workspace, const fs::path& node_dir, const std::string& commit,
                       Reporter& reporter);

}  // namespace bottega
