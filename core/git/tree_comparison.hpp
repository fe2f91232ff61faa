// What `git diff-tree -r --no-renames` lists. libgit2's own diff also reads the subtrees that are
// alike.
#pragma once

#include "core/git/changes.hpp"
#include "core/git/library.hpp"

namespace bottega::git {

std::string TextOfId(const git_oid& id);

/// Adds to `changes`, in git's order. Throws Unanswered.
void CompareTrees(git_repository* repository, const git_oid& before, const git_oid& after,
                  std::vector<Change>& changes);

/// What is directly in a tree, by name. A folder's name ends in a slash.
std::map<std::string, Entry> EntriesOfTree(git_repository* repository, const git_oid& tree);

}  // namespace bottega::git
