#pragma once

#include "core/dispatch/site.hpp"

namespace bottega {

struct Placement {
  fs::path path;
  std::string branch;  ///< Empty for a detached HEAD.
  std::string start;   ///< The commit to cut from, if the branch does not exist.
  std::string tree;    ///< Work to put back, if the worktree has to be made again.
  std::string refs;    ///< Where its snapshots go.
  fs::path setup_log;
};

/// Opens the worktree, first doing whatever it still lacks: the checkout, its submodules, the files
/// of .worktreeinclude and one run of the checkout's setup_cmd.
Workspace OpenWorkspace(const Site& site, const Placement& placement);

/// Saves whatever the worktree and its branch hold under the placement's refs, and removes both.
void DiscardWorkspace(const git::Repository& repository, const Placement& placement);

/// For a worktree that is the user's: saves what it holds under `refs`, and leaves it clean and
/// detached at `commit`, with its ignored files.
void HandBackWorkspace(const fs::path& path, const std::string& refs, const std::string& commit);

}  // namespace bottega
