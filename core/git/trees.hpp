// Reads a worktree as a git tree, and puts one back, without moving HEAD or staging anything.
#pragma once

#include <string>

#include "core/git/git.hpp"

namespace bottega::git {

struct Status {
  std::string head;
  std::string branch;
  Strings changed;  ///< Tracked paths whose files differ from the index.
  /// What the index alone holds, as `update-index --index-info` takes it: staged, and then changed.
  Strings only_staged;
  Strings untracked;  ///< Not ignored.
  Strings ignored;    ///< What an ignore pattern fits: files, and folders that end in a slash.
  /// Submodules with work of their own, and repositories inside this one. No tree holds that work.
  Strings nested;
  Strings edited_submodules;  ///< With tracked files that are changed, and not committed there.
  bool is_clean = true;       ///< Of changes to tracked files.
};

/// It writes nothing.
Status ReadStatus(const Git& worktree);

/// Changes whenever the file does. Empty if there is none.
std::string IdentityOfIndex(const fs::path& index);

/// A copy of a worktree's index, in which git notes the files that it found unchanged. Without
/// that, each look reads every file that was checked out in the index's own second. The index
/// itself is not refreshed, since a kill would leave its lock in the way of the next commit.
class WarmIndex {
 public:
  /// For the holder of the worktree's lock.
  explicit WarmIndex(const fs::path& git_dir);

  const fs::path& file() const { return file_; }
  Status ReadStatus(const Git& worktree) const;

 private:
  void Copy() const;

  fs::path original_;
  fs::path file_;
};

/// Stages `paths` as they are on the disk, in the worktree's own index.
void Stage(const Git& worktree, const Strings& paths);

/// A scratch copy of a worktree's index.
class ScratchIndex {
 public:
  ScratchIndex(const Git& worktree, const fs::path& original);

  /// Stages `paths` here, and gives the tree that results.
  std::string WriteTree(const Strings& paths) const;
  /// Makes the files match `tree`. Only what is staged here is ever deleted.
  void CheckOut(const std::string& tree) const;

 private:
  const Git& worktree_;
  TemporaryDirectory directory_;
  Environment variables_;
};

/// What committing all files of a checkout would give. `status` is that checkout's.
std::string TreeOfFiles(const Git& checkout, const Status& status);

/// A commit of bottega's own, which no ref holds.
std::string SnapshotCommit(const Git& git, const std::string& tree, const Strings& parents,
                           const std::string& message);

/// Keeps `tree` from git's garbage collection, as a commit on top of `parent`.
void SaveTree(const Git& git, const std::string& ref, const std::string& tree,
              const std::string& parent);

/// The paths that differ between two trees. `filter` is git's --diff-filter.
Strings ChangedPaths(const Git& git, const std::string& from, const std::string& to,
                     const std::string& filter = "ACDMT");

void WriteDiff(const Git& git, const std::string& from, const std::string& to, const Sink& sink);

/// A unified diff of two texts, without file headers.
std::string DiffOfTexts(std::string_view before, std::string_view after);

/// The files that hold a conflict marker in `to` and none in `from`.
Strings FilesWithConflictMarkers(const Git& git, const std::string& from, const std::string& to);

}  // namespace bottega::git
