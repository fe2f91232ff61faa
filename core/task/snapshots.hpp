// `bottega rewind`: restores the snapshot that was taken after an agent run.
#pragma once

#include "core/task/task.hpp"

namespace bottega::task {

/// Refuses a tree that this clone lacks. `name` is the work's name, for the hint.
void RequireSnapshot(const git::Repository& repository, const std::string& tree,
                     const std::string& name);

struct RewindReport {
  std::string saved;  ///< The ref that holds the files as they were.
  fs::path saved_document;
  Strings revived;  ///< Files that the save lacks, and that restoring it would leave in place.
};

/// Puts the worktree's files and task.md back as a run left them. Commits stay.
RewindReport Rewind(Task& task, int run);

}  // namespace bottega::task
