// The refs that every private view shows: the remote-tracking ones, the tags and replacements.
#pragma once

#include <map>

#include "core/git/repository.hpp"

namespace bottega::git {

struct ShownRefs {
  fs::path packed;                              ///< In the format of packed-refs.
  std::map<std::string, std::string> symbolic;  ///< Such as refs/remotes/origin/HEAD.
};

/// Listing many refs takes longer than all the rest of a dispatch, so the list is kept in the
/// worktree's `git_dir` until one of them changes.
ShownRefs ListShownRefs(const Repository& repository, const fs::path& git_dir);

}  // namespace bottega::git
