// Submodules, and other repositories inside a worktree.
#pragma once

#include "core/git/git.hpp"

namespace bottega::git {

/// The folders, at any depth, that the index knows and that have a .git of their own.
Strings InnerRepositories(const Git& worktree);

/// Whether it holds commits that none of its remotes has.
bool HasOwnCommits(const Git& inner);

/// Those in ignored folders that have commits or edits of their own. A mere clone is a cache.
Strings IgnoredRepositoriesWithWork(const Git& worktree);

/// Gives git's complaint, if it cannot. `urls` take the place of those in the user's settings,
/// which it never changes.
std::optional<std::string> CheckOutSubmodules(const Git& worktree, const fs::path& git_dir,
                                              const Environment& urls = {});
/// The settings `submodule.NAME.url` that the tree `to` changes.
Environment ChangedSubmoduleUrls(const Git& git, const std::string& from, const std::string& to);
/// Deletes their files and their clones. Whatever is not pushed from them is lost.
void EmptySubmodules(const Git& worktree, const fs::path& git_dir);

/// Links the submodules of `checkout` to their git directories below `git_dir`, after either was
/// moved. `git worktree repair` leaves that out.
void ReconnectSubmodules(const Git& git, const fs::path& checkout, const fs::path& git_dir);

}  // namespace bottega::git
