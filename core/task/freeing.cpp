#include "core/task/freeing.hpp"

#include <fmt/core.h>

#include "core/dispatch/freeing.hpp"
#include "core/git/git_dir.hpp"
#include "core/system/disk_space.hpp"

namespace bottega::task {

void FreeIfFinished(Task& task) {
  const State& state = task.state();
  if (state.phase() != Phase::kDone || !state.pull || !git::IsWorktree(state.created.worktree))
    return;
  // The pull request is open, so a file that cannot be deleted must not fail the command.
  try {
    Workspace& workspace = task.workspace();
    if (workspace.Refresh().tree != state.pull->tree) return;
    const std::int64_t freed = GiveUpProducts(workspace);
    if (std::cmp_less(freed, kMebibyte)) return;
    task.reporter().Progress(
        fmt::format("freed {} of dependencies and build folders in the worktree; `bottega resume` "
                    "sets it up again",
                    SpaceText(freed)));
  } catch (const fs::filesystem_error& error) {
    task.reporter().Warning(
        fmt::format("cannot delete all of the worktree's dependencies: {}", error.what()));
  }
}

}  // namespace bottega::task
