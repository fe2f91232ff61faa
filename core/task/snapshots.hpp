// `diff` and `rewind`
#pragma once

#include "core/task/task.hpp"

namespace bottega::task {

struct TreePair {
  std::string from;
  std::string to;
};

/// The whole change against the base, or what one dispatch changed. It needs no lock.
TreePair TreesToCompare(const Folder& folder, const git::Repository& repository,
                        std::optional<int> run);

struct RewindReport {
  std::string saved;  ///< The ref that holds the files as they were.
  fs::path saved_document;
  Strings revived;  ///< Files that the save lacks, and that restoring it would leave in place.
};

/// Puts the worktree's files and task.md back as a run left them. Commits stay.
RewindReport Rewind(Task& task, int run);

}  // namespace bottega::task
