// Moves work from the commits that it grew from onto another commit, without touching any worktree.
#pragma once

#include "core/git/git.hpp"

namespace bottega::git {

/// A commit, and the files that may have changed since.
struct Work {
  std::string head;
  std::string tree;
};

struct MovedWork : Work {
  Strings conflicts;
};

/// Gives `onto` with the changes that `work` has made since `old_bases`, and with nothing else of
/// their history. Each commit keeps its author and message, but where a merge among them resolved
/// something, they become one commit.
///
/// With conflicts, nothing is committed: the head is that of `onto`, and the tree has the markers.
/// The conflicted files then lack each line that an old base has and `onto` does not, apart from
/// those of the same text that the work added.
MovedWork MoveWork(const Git& git, const Work& work, const Strings& old_bases, const Work& onto);

}  // namespace bottega::git
