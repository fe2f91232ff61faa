// Makes trees and commits without touching any worktree, HEAD or index.
#pragma once

#include "core/git/git.hpp"

namespace bottega::git {

/// A tree that starts as another one.
class TreeBuilder {
 public:
  TreeBuilder(const Git& git, const std::string& start);

  /// Takes `paths` as they are on the disk, ignored or not. One that is missing is removed.
  void TakeFromDisk(const Strings& paths) const;
  /// Takes entries that read "MODE ID<tab>PATH". Mode 0 removes the path.
  void Take(const Strings& entries) const;
  std::string Write() const;

 private:
  const Git& git_;
  TemporaryDirectory directory_;
  Environment variables_;
};

/// With the user's Signed-off-by, if the settings ask for that.
std::string SignedOff(const Git& git, const std::string& message);

/// As the user, and signed if they sign. No hook runs. `author` has git's variables for another
/// one.
std::string CommitTree(const Git& git, const std::string& tree, const Strings& parents,
                       const std::string& message, const Environment& author = {});

/// What merging the two commits gives; nothing when they conflict.
std::optional<std::string> MergedTree(const Git& git, const std::string& ours,
                                      const std::string& theirs);

/// The files directly in `folder` of a tree, by their whole paths.
Strings FilesIn(const Git& git, const std::string& tree, const std::string& folder);

/// Nothing when the tree has no such file.
std::optional<std::string> FileIn(const Git& git, const std::string& tree, const std::string& path);

bool IsExecutableIn(const Git& git, const std::string& tree, const std::string& path);

}  // namespace bottega::git
