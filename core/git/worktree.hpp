#pragma once

#include <string>

#include "core/git/git_dir.hpp"
#include "core/git/repository.hpp"
#include "core/system/reporter.hpp"

namespace bottega::git {

struct Worktree {
  fs::path path;       ///< Its folder may be gone.
  std::string branch;  ///< Empty for a detached HEAD.
  bool is_locked = false;
  bool is_users_checkout = false;  ///< The primary one, or the one that bottega was started in.
};

/// Without those that a copied repository knows from its original. It waits for no lock.
std::vector<Worktree> ListWorktrees(const Repository& repository);

/// Whether it has nothing uncommitted or untracked, and no merge, rebase or the like under way.
bool IsIdle(const Git& worktree);

/// Where a worktree made at `recorded` is now, or belongs: the repository may have been moved
/// since. It is never the worktree of another repository.
fs::path PlaceOfWorktree(const Repository& repository, const fs::path& recorded);

/// Where a worktree belongs that is to be at `path` within the folder of worktrees.
fs::path FreePlaceFor(const Repository& repository, const fs::path& path);

/// PlaceOfWorktree for a worktree of bottega's whose place only git has recorded.
fs::path FindWorktree(const Repository& repository, const std::string& name);

/// Mends the link from a worktree to a repository that was moved. Refuses a worktree whose
/// repository is gone. Does nothing if `path` is no worktree.
void ReconnectWorktree(const Repository& repository, const fs::path& path);

/// The git directory of this repository's worktree at `path`, also when its .git file is gone.
std::optional<fs::path> FindGitDir(const Repository& repository, const fs::path& path);

/// Adds a worktree for `branch` at `path`, cutting that from `start` if it does not exist. With no
/// branch, HEAD is detached at `start`. It also replaces a worktree whose folder was deleted.
/// The worktree has no files until CheckOut.
void AddWorktree(const Repository& repository, const fs::path& path, const std::string& branch,
                 const std::string& start);

/// Gives a worktree another name in the same folder. Its git directory keeps the old one.
void RenameWorktree(const Repository& repository, const fs::path& from, const fs::path& to);

/// Gives a new worktree its files, if it lacks them, and runs the user's post-checkout hook.
void CheckOut(const Repository& repository, const Git& worktree, const fs::path& git_dir,
              Reporter& reporter);

/// False only if it surely has no post-checkout hook.
bool HasCheckoutHook(const Git& worktree);
/// As after a fresh checkout. Its failure is only warned of: the files are there.
void RunCheckoutHook(const Git& worktree, Reporter& reporter);

/// Forgets the worktrees that a kill left half added, over which every `git fetch` would trip.
void ForgetHalfAdded(const Repository& repository);

/// Where a worktree, or a folder of it, is moved to be deleted.
fs::path PlaceForRemoving(const fs::path& worktree);

/// Deletes the folder with all that is in it. The caller has saved what matters.
void RemoveWorktree(const Repository& repository, const fs::path& path);

/// The ignored files in the user's checkout that .worktreeinclude lists.
Strings IncludedFiles(const Repository& repository);

/// Copies those that the checkout still has, never over an existing file.
void CopyIncludedFiles(const Repository& repository, const Strings& files,
                       const fs::path& worktree);

}  // namespace bottega::git
