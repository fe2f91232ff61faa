#include "core/task/finished_worktree.hpp"

#include <fmt/core.h>

#include "core/dispatch/product_removal.hpp"
#include "core/git/git_dir.hpp"
#include "core/system/disk_space.hpp"

namespace bottega::task {
namespace {

void SayFreed(Task& task, std::int64_t bytes, std::string_view what) {
  if (std::cmp_less(bytes, kMebibyte)) return;
  task.reporter().Progress(fmt::format("freed {} {}", SpaceText(bytes), what));
}

}  // namespace

void RemoveProductsIfFinished(Task& task) {
  const State& state = task.state();
  if (state.phase() != Phase::kDone || !state.pull || !git::IsWorktree(state.created.worktree))
    return;
  // The pull request is open, so a file that cannot be deleted must not fail the command.
  try {
    Workspace& workspace = task.workspace();
    if (workspace.Refresh().tree != state.pull->tree) return;
    SayFreed(task, RemoveBuildFolders(workspace),
             "of build folders in the worktree; the test command builds them again");
    if (task.CurrentSettings().setup_cmd.empty()) return;
    SayFreed(task, RemoveProductsOfSetup(workspace),
             "that setup_cmd made in the worktree; `bottega resume` runs it again");
  } catch (const fs::filesystem_error& error) {
    task.reporter().Warning(
        fmt::format("cannot delete all of the worktree's dependencies: {}", error.what()));
  }
}

}  // namespace bottega::task
