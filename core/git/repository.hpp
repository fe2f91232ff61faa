#pragma once

#include <string>

#include "core/git/git.hpp"
#include "core/system/lock.hpp"

namespace bottega::git {

/// The directory is plainly in no repository, as opposed to one that git cannot read.
class NoRepository : public Error {
 public:
  explicit NoRepository(const Error& error) : Error(error) {}
};

/// What the user's settings say about the work in a repository.
struct Preferences {
  double timeout_seconds = kUsualTimeoutSeconds;
  fs::path worktrees_dir;  ///< Empty: bottega chooses.
  fs::path data_dir;       ///< For worktrees that have no room beside the checkout.
  bool signs_off = false;
};

/// The user's repository, the same from any of its subfolders and worktrees.
class Repository {
 public:
  /// Refuses a directory that is not in a repository.
  static Repository Discover(const fs::path& directory);

  void Prefer(const Preferences& preferences);
  /// Refuses a chosen folder for worktrees that lies inside the user's checkout.
  void RequireWorktreesOutside() const;
  /// Makes worktrees run the hooks of a folder that only the user's checkout has. This calls git,
  /// so commands that run no hook skip it.
  void FindHooks();
  /// `withhold` removes from a command's environment what its hooks must not get.
  void WithholdFromHooks(std::function<void(Environment&)> withhold);

  /// The user's own checkout: the one that bottega was started in, unless bottega made that one.
  const fs::path& checkout() const { return git_.directory(); }
  /// The folder of the checkout in which the command was started; empty at the top.
  const std::string& folder() const { return folder_; }
  const Git& git() const { return git_; }
  const fs::path& common_dir() const { return common_dir_; }
  /// The checkout that the repository was cloned or made as, or its folder if it is bare.
  const fs::path& primary() const { return primary_; }
  /// The name of the primary checkout's folder.
  std::string name() const;
  /// Where bottega's new worktrees go: as a rule, beside the primary checkout.
  const fs::path& worktrees_dir() const { return worktrees_dir_; }
  /// What bottega keeps for this clone, inside the git directory.
  fs::path private_dir() const { return common_dir_ / "bottega"; }

  /// Git fails rather than waits when two commands change its shared files at once. Never
  /// hold this across a hook or the network.
  FileLock LockSharedFiles() const { return FileLock(private_dir() / "lock"); }

  void RequireCommits() const;
  void RequireIdentity() const;
  bool HasBranch(const std::string& branch) const;

 private:
  Repository(fs::path checkout, fs::path primary, fs::path common_dir);

  Git git_;
  std::string folder_;
  fs::path primary_;
  fs::path common_dir_;
  fs::path worktrees_dir_;
  bool is_worktrees_dir_chosen_ = false;
};

}  // namespace bottega::git
