#include "core/task/removal.hpp"

#include <fmt/core.h>

#include "core/dispatch/opening.hpp"
#include "core/dispatch/product_removal.hpp"
#include "core/dispatch/salvage.hpp"
#include "core/dispatch/ticket.hpp"
#include "core/forge/forge.hpp"
#include "core/git/branches.hpp"
#include "core/git/git_dir.hpp"
#include "core/git/refs.hpp"
#include "core/git/worktree.hpp"
#include "core/system/disk_space.hpp"
#include "core/task/catalog.hpp"

namespace bottega::task {
namespace {

/// Opens the worktree as it is, so that removal never depends on setup_cmd or the configuration.
std::optional<Workspace> ExistingWorkspace(Task& task) {
  return Workspace::Find(task.repository(), task.state().created.worktree, task.folder().refs());
}

std::string SaveEverything(Task& task) {
  const git::Git& git = task.repository().git();
  const State& state = task.state();
  const std::string refs = task.folder().refs();
  const auto tip = git.FindCommit("refs/heads/" + state.created.branch);
  std::optional<Workspace> workspace = ExistingWorkspace(task);
  if (!workspace) {
    const std::string parent = tip.value_or(git.FindCommit(state.base_commit).value_or("HEAD"));
    const bool has_snapshot = git.HasObject(state.tree);
    if (!has_snapshot && !state.tree.empty()) {
      task.reporter().Warning("the last snapshot is not in this clone, so it cannot be saved");
    }
    git::SaveTree(git, refs + "saved/rm-branch", has_snapshot ? state.tree : git.TreeOf(parent),
                  parent);
    return refs + "saved/rm-branch";
  }
  if (tip && tip != workspace->Current().head) git.Run({"update-ref", refs + "saved/branch", *tip});
  SalvageBeforeRemoval(*workspace, task.node().directory(), task.reporter());
  return workspace->KeepEverything("saved/rm");
}

/// False for a branch of the same name that a person made after `rm` to get the work back.
bool HasOwnBranch(Task& task) {
  if (task.state().is_branch_deleted) return false;
  const git::Git& git = task.repository().git();
  const auto tip = git.FindCommit("refs/heads/" + task.state().created.branch);
  const auto& removed = task.state().removed;
  return tip && (!removed || removed->saved.empty() || !git.IsAncestor(removed->saved, *tip));
}

void DeleteWorktreeAndBranch(Task& task) {
  const Created& created = task.state().created;
  for (const Dispatched& run : task.state().runs) WithdrawTicket(task.folder().RunDir(run));
  git::RemoveWorktree(task.repository(), created.worktree);
  if (HasOwnBranch(task)) git::DeleteBranch(task.repository(), created.branch);
  if (!task.state().is_branch_deleted) task.folder().Record(BranchDeleted{});
}

bool HasAnythingToRemove(Task& task) {
  const Created& created = task.state().created;
  return git::IsWorktree(created.worktree) || HasOwnBranch(task);
}

bool HasLaterWork(Task& task, const Proposed& pull) {
  const auto tip = task.repository().git().FindCommit("refs/heads/" + task.state().created.branch);
  if (tip && *tip != pull.commit) return true;
  std::optional<Workspace> workspace = ExistingWorkspace(task);
  return (workspace ? workspace->Current().tree : task.state().tree) != pull.tree;
}

Pruned PruneTask(Task& task, const Proposed& pull) {
  if (HasLaterWork(task, pull)) {
    throw Refused("it has work that its merged pull request lacks",
                  "to save that and remove it: " + task.Command("rm"));
  }
  // After a crash, a user's own file can be mistaken for a test run's output, so those are saved.
  std::optional<Workspace> workspace = ExistingWorkspace(task);
  if (workspace && !workspace->leftovers().empty()) workspace->KeepEverything("saved/leftovers");
  if (workspace) SalvageBeforeRemoval(*workspace, task.node().directory(), task.reporter());
  if (!task.state().removed) task.folder().Record(Removed{});
  Pruned pruned{.id = task.id(), .freed_bytes = workspace ? SpaceHeldBy(workspace->path()) : 0};
  DeleteWorktreeAndBranch(task);
  const git::Git& git = task.repository().git();
  for (const std::string& ref : git::RefsUnder(git, task.folder().refs())) {
    if (ref.starts_with(task.folder().refs() + "saved/") && git.TreeOf(ref) != pull.tree) {
      pruned.kept.push_back(ref);
    } else {
      git.Run({"update-ref", "-d", ref});
    }
  }
  return pruned;
}

void SayFreed(Task& task, std::int64_t bytes, std::string_view what) {
  if (std::cmp_less(bytes, kMebibyte)) return;
  task.reporter().Progress(fmt::format("freed {} {}", SpaceText(bytes), what));
}

}  // namespace

std::string Remove(Task& task) {
  const auto& removed = task.state().removed;
  if (removed && !HasAnythingToRemove(task)) task.RequirePhase("rm", {});
  std::string saved = SaveEverything(task);
  // An `rm` that was cut short after deleting the worktree had saved more than is left to save.
  const bool is_gone = !git::IsWorktree(task.state().created.worktree);
  if (removed && !removed->saved.empty() && is_gone) saved = removed->saved;
  task.folder().Record(Removed{saved});
  DeleteWorktreeAndBranch(task);
  return saved;
}

std::vector<Pruned> Prune(Session& session) {
  Context& context = session.context();
  const git::Repository& repository = session.repository();
  std::optional<Forge> forge;
  std::vector<Pruned> pruned;
  for (const fs::path& directory : Catalog(context, repository).Directories()) {
    try {
      Task task(session, Folder::Lock(context, directory));
      const std::optional<Proposed> pull = task.state().pull;
      if (!pull) continue;
      const bool has_snapshots =
          !git::RefsUnder(repository.git(), task.folder().refs() + "runs/").empty();
      if (!has_snapshots && !HasAnythingToRemove(task)) continue;
      if (!forge) forge = Forge::Choose(context, repository, SettingsOf(repository));
      if (forge->GetPull(pull->number).state != sdk::PullState::kMerged) continue;
      pruned.push_back(PruneTask(task, *pull));
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kRefused) throw;
      context.reporter.Warning(fmt::format("{} is kept: {}; {}", directory.filename().string(),
                                           error.what(), error.hint()));
    }
  }
  return pruned;
}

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
    if (task.node().CurrentSettings().setup_cmd.empty()) return;
    SayFreed(task, RemoveProductsOfSetup(workspace),
             "that setup_cmd made in the worktree; `bottega resume` runs it again");
  } catch (const fs::filesystem_error& error) {
    task.reporter().Warning(
        fmt::format("cannot delete all of the worktree's dependencies: {}", error.what()));
  }
}

}  // namespace bottega::task
