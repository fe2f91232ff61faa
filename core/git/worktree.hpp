#pragma once

#include <string>

#include "core/git/repository.hpp"
#include "core/system/reporter.hpp"

namespace bottega::git {

bool IsWorktree(const fs::path& path);

/// Where a linked worktree's .git file leads. Nothing for any other folder, or if that is gone.
std::optional<fs::path> GitDirOf(const fs::path& worktree);

struct Worktree {
  fs::path path;       ///< Its folder may be gone.
  std::string branch;  ///< Empty for a detached HEAD.
  bool is_locked = false;
  bool is_users_checkout = false;  ///< The primary one, or the one that bottega was started in.
};

/// Without those that a copied repository knows from its original.
std::vector<Worktree> ListWorktrees(const Repository& repository);

/// Whether it has nothing uncommitted or untracked, and no merge, rebase or the like under way.
bool IsIdle(const Git& worktree);

/// Where a worktree made at `recorded` is now, or belongs: the repository may have been moved
/// since. It is never the worktree of another repository.
fs::path PlaceOfWorktree(const Repository& repository, const fs::path& recorded);

/// The same for a worktree of bottega's whose place only git has recorded.
fs::path FindWorktree(const Repository& repository, const std::string& name);

/// Mends the link from a worktree to a repository that was moved. Refuses a worktree whose
/// repository is gone. Does nothing if `path` is no worktree.
void ReconnectWorktree(const Repository& repository, const fs::path& path);

/// The user's checkout from which bottega made the worktree with this git directory, if it did.
std::optional<fs::path> CheckoutBehind(const fs::path& git_dir);

/// Checks `branch` out at `path`, cutting it from `start` if it does not exist. With no branch,
/// HEAD is detached at `start`. It also replaces a worktree whose folder was deleted.
void AddWorktree(const Repository& repository, const fs::path& path, const std::string& branch,
                 const std::string& start);

/// Deletes the folder with all that is in it. The caller has saved what matters.
void RemoveWorktree(const Repository& repository, const fs::path& path);

void DeleteBranch(const Repository& repository, const std::string& branch);

/// The ignored files in the user's checkout that .worktreeinclude lists.
Strings IncludedFiles(const Repository& repository);

/// Copies them, never over an existing file.
void CopyIncludedFiles(const Repository& repository, const Strings& files,
                       const fs::path& worktree);

void CheckOutSubmodules(const Repository& repository, const Git& worktree, Reporter& reporter);

}  // namespace bottega::git
