// A repository's folder under the data directory. It has the repository's name; a second repository
// of that name gets a hash of its path added. A repository that is moved keeps its folder, and a
// clone in its old place gets another.
#pragma once

#include "core/git/repository.hpp"

namespace bottega {

/// The folder need not exist.
fs::path FindProjectDirectory(const fs::path& root, const git::Repository& repository);

/// The same, made and marked as this repository's.
fs::path ClaimProjectDirectory(const fs::path& root, const git::Repository& repository);

}  // namespace bottega
