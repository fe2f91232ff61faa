#pragma once

#include "core/config/settings.hpp"
#include "core/dispatch/shell.hpp"

namespace bottega {

struct Placement {
  fs::path path;
  std::string branch;  ///< Empty for a detached HEAD.
  std::string start;   ///< The commit to cut from, if the branch does not exist.
  std::string tree;    ///< Work to put back, if the worktree has to be made again.
  std::string refs;    ///< Where its snapshots go.
  fs::path setup_log;
  fs::path node_dir;                ///< For what a removal keeps.
  bool holds_foreign_code = false;  ///< Then setup_cmd gets no forge token.
};

ShellCommand SetupCommand(const Settings& settings, const fs::path& log);

/// The worktree at `path`, if there is one, mended after whatever a move or a crash did to it. For
/// the holder of its node's lock. It needs no settings, and runs no setup_cmd.
std::optional<Workspace> ReclaimWorkspace(const git::Repository& repository, const fs::path& path,
                                          const std::string& refs, Reporter& reporter);

/// Opens the worktree, first doing whatever it still lacks: the checkout, its submodules and the
/// files of .worktreeinclude. It may still need setup.
Workspace CheckOutWorkspace(const JobSite& site, const Placement& placement);

/// The same, and runs setup_cmd if the worktree needs it. Only then does it call `read_settings`.
Workspace OpenWorkspace(const JobSite& site, const Placement& placement,
                        const std::function<Settings()>& read_settings);

/// Keeps whatever the worktree and its branch hold, and removes both. Gives the bytes freed.
std::int64_t DiscardWorkspace(const git::Repository& repository, const Placement& placement,
                              Reporter& reporter);

/// For a worktree that is the user's: keeps what it holds, and leaves it clean and detached at
/// `commit`, with its ignored files.
void HandBackWorkspace(Workspace& workspace, const fs::path& node_dir, const std::string& commit,
                       Reporter& reporter);

}  // namespace bottega
