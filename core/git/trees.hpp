// Reads a worktree as a git tree, and puts one back, without moving HEAD or staging anything.
#pragma once

#include <string>

#include "core/git/git.hpp"

namespace bottega::git {

struct Status {
  std::string head;
  std::string branch;
  Strings changed;    ///< Tracked paths whose files differ from the index.
  Strings untracked;  ///< Not ignored.
  /// Submodules with work of their own, and repositories inside this one. No tree holds that work.
  Strings nested;
  bool is_clean = true;  ///< Of changes to tracked files.
};

/// kRefresh lets git note in the index which files it found unchanged, as a plain `git status`
/// does. Otherwise it reads, every time, each file that was checked out in the index's own second.
enum class IndexUse { kReadOnly, kRefresh };

Status ReadStatus(const Git& worktree, IndexUse use = IndexUse::kReadOnly);

/// The submodules that hold commits which none of their remotes has.
Strings SubmodulesWithOwnCommits(const Git& worktree);

/// Stages `paths` as they are on the disk, in the worktree's own index.
void Stage(const Git& worktree, const Strings& paths);

/// A scratch copy of a worktree's index.
class ScratchIndex {
 public:
  ScratchIndex(const Git& worktree, const fs::path& git_dir);

  /// Stages `paths` here, and gives the tree that results.
  std::string WriteTree(const Strings& paths) const;
  /// Makes the files match `tree`. Only what is staged here is ever deleted.
  void CheckOut(const std::string& tree) const;

 private:
  const Git& worktree_;
  TemporaryDirectory directory_;
  Environment variables_;
};

/// Keeps `tree` from git's garbage collection, as a commit on top of `parent`.
void SaveTree(const Git& git, const std::string& ref, const std::string& tree,
              const std::string& parent);

Strings RefsUnder(const Git& git, const std::string& prefix);

/// The paths that differ between two trees. `filter` is git's --diff-filter.
Strings ChangedPaths(const Git& git, const std::string& from, const std::string& to,
                     const std::string& filter = "ACDMT");

void WriteDiff(const Git& git, const std::string& from, const std::string& to, const Sink& sink);

/// A unified diff of two texts, without file headers.
std::string DiffOfTexts(std::string_view before, std::string_view after);

/// The files that hold a conflict marker in `to` and none in `from`.
Strings FilesWithConflictMarkers(const Git& git, const std::string& from, const std::string& to);

}  // namespace bottega::git
