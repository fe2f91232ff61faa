// A linked worktree has a git directory of its own, .git/worktrees/NAME, and a .git file that
// leads there. This reads and writes those links, without git.
#pragma once

#include <optional>

#include "core/system/files.hpp"

namespace bottega::git {

/// In a worktree's git directory. While a job runs, the .git file leads here: see view.hpp.
inline constexpr const char* kViewFolder = "bottega-view";

bool IsWorktree(const fs::path& path);

/// Where the .git file in `worktree` leads, whether or not that exists.
std::optional<fs::path> LinkIn(const fs::path& worktree);
void Link(const fs::path& worktree, const fs::path& git_dir);

/// `git_dir`, or the one that it is a view of.
fs::path BehindView(const fs::path& git_dir);

/// A linked worktree's own git directory. Nothing for any other folder, or if that is gone.
std::optional<fs::path> GitDirOf(const fs::path& worktree);

/// By its HEAD file, so it says no where git keeps refs in another way.
bool IsOnBranch(const fs::path& worktree, const std::string& branch);

/// Where git last saw the worktree that has this git directory.
std::optional<fs::path> PlaceOf(const fs::path& git_dir);

/// The user's checkout from which bottega made the worktree with this git directory, if it did.
std::optional<fs::path> CheckoutBehind(const fs::path& git_dir);
void RecordCheckoutBehind(const fs::path& git_dir, const fs::path& checkout);

}  // namespace bottega::git
