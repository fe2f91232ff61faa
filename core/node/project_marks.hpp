// What ties a repository to its folder under `root`, which holds tasks, stories or campaigns. The
// folder has a mark that names the git directory, and the git directory has a bookmark that names
// the folder. A repository takes the bookmark along when it is moved, and a fresh clone has none.
#pragma once

#include "core/git/repository.hpp"

namespace bottega {

/// The folder that the repository has marked, if any. After a move it is marked anew.
std::optional<fs::path> OwnProjectFolder(const fs::path& root, const git::Repository& repository);

/// The one for a repository that has none. It need not exist.
fs::path UnmarkedProjectFolder(const fs::path& root, const git::Repository& repository);

/// Those of other repositories that were last seen where this one is.
std::vector<fs::path> EarlierProjectFolders(const fs::path& root,
                                            const git::Repository& repository);

/// The git directories that the folders' marks name.
std::vector<fs::path> MarkedRepositories(const fs::path& root);

void MarkProjectFolder(const fs::path& folder, const git::Repository& repository);

/// Held while a folder is chosen and marked.
FileLock LockProjectFolders(const fs::path& root);

}  // namespace bottega
