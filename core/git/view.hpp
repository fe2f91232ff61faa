// A private view is a repository of a job's own, to which the worktree's .git file leads while the
// job runs. It borrows the real one's objects and reads its settings, but has its own refs, stash,
// index and new objects. So nothing that the job does with git reaches the user's repository.
#pragma once

#include "core/git/repository.hpp"

namespace bottega::git {

/// A branch's name, and where it stands.
struct Tip {
  std::string branch;  ///< Empty for none.
  std::string commit;
};

struct ViewRequest {
  Tip head;
  Tip base;
  bool may_commit = false;  ///< Whether the job's index and commits are to come back.
};

/// Gives `worktree`, whose own git directory is `git_dir`, a fresh view.
void OpenView(const Repository& repository, const fs::path& worktree, const fs::path& git_dir,
              const ViewRequest& request);

/// The folders of `git_dir` in which git writes while it has a view.
std::vector<fs::path> FoldersOfView(const fs::path& git_dir);

struct ViewReturn {
  std::string refs;      ///< Where to save the commits that do not join the branch.
  Strings secret_files;  ///< A commit that holds one of these neither joins it nor is saved.
};

struct ViewEnd {
  Strings remarks;          ///< What there is to say of it, as in "left a stash".
  std::string switched_to;  ///< The commit on which an agent ended, if that was off its branch.
};

/// Puts the worktree back on its own git directory and branch, with its files as they are, and with
/// the commits that the job added. It also closes a view that a crash left open, and never runs git
/// with the view's settings.
ViewEnd CloseView(const Repository& repository, const Git& worktree, const fs::path& git_dir,
                  const ViewReturn& how);

}  // namespace bottega::git
