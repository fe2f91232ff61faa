// The user's hooks, where no ordinary git command runs them.
#pragma once

#include "core/git/git.hpp"

namespace bottega::git {

inline constexpr const char* kPreCommitHook = "pre-commit";
inline constexpr const char* kCommitMessageHook = "commit-msg";

/// Whether git would run any of these hooks in `worktree`, were hooks not turned off.
bool HasAnyHook(const Git& worktree, const Strings& names);

/// For a commit that CommitTree makes: shows the pre-commit hook `paths` as they are on the disk,
/// and the commit-msg hook `message`. Throws if one refuses, and leaves its edits. If both pass,
/// their edits to `paths` are undone. The worktree's own index is not touched.
void RunCommitHooks(const Git& worktree, const Strings& paths, const std::string& message);

}  // namespace bottega::git
