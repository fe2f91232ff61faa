// What an earlier repository in this one's place left under the data directory. A clone cannot tell
// whether that one was moved or deleted, so it takes the work over only when the user says so.
#pragma once

#include "core/git/repository.hpp"

namespace bottega {

/// The directories of those tasks and stories that are not taken over.
std::vector<fs::path> EarlierWork(const fs::path& data, const git::Repository& repository);

/// How to take over `work`, which is not empty, or why that was asked for and did not happen.
std::string InheritanceHint(const std::vector<fs::path>& work, const git::Repository& repository);

/// Warns once if there is any.
void WarnOfEarlierWork(const fs::path& data, const git::Repository& repository, Reporter& reporter);

/// If work was left under `root` and bottega.inherit is set, takes over tasks, stories and
/// campaigns alike. What has the name of this repository's own work stays where it is.
void InheritIfAsked(const fs::path& root, const git::Repository& repository);

}  // namespace bottega
