#include "core/task/removal.hpp"

#include <fmt/core.h>

#include "core/dispatch/salvage.hpp"
#include "core/dispatch/ticket.hpp"
#include "core/floors/tests.hpp"
#include "core/git/branches.hpp"
#include "core/git/worktree.hpp"
#include "core/landing/forge.hpp"
#include "core/system/interrupt.hpp"
#include "core/task/catalog.hpp"

namespace bottega::task {
namespace {

/// Opened as it is, so that removing a task never depends on its setup_cmd or the configuration.
std::optional<Workspace> ExistingWorkspace(Session& session) {
  return Workspace::Find(session.repository(), session.state().task.worktree,
                         session.store().refs());
}

std::string SaveEverything(Session& session) {
  const git::Git& git = session.repository().git();
  const State& state = session.state();
  const std::string refs = session.store().refs();
  const auto tip = git.FindCommit("refs/heads/" + state.task.branch);
  std::optional<Workspace> workspace = ExistingWorkspace(session);
  if (!workspace) {
    const std::string parent = tip.value_or(git.FindCommit(state.base_commit).value_or("HEAD"));
    const bool has_snapshot = git.Ask({"cat-file", "-e", state.tree}).has_value();
    if (!has_snapshot && !state.tree.empty()) {
      session.reporter().Warning("the last snapshot is not in this clone, so it cannot be saved");
    }
    git::SaveTree(git, refs + "saved/rm-branch", has_snapshot ? state.tree : git.TreeOf(parent),
                  parent);
    return refs + "saved/rm-branch";
  }
  if (tip && tip != workspace->Current().head) git.Run({"update-ref", refs + "saved/branch", *tip});
  Salvage(*workspace, session.store().directory(), session.reporter());
  return workspace->KeepEverything("saved/rm");
}

/// After `rm`, a person gets the work back by making a branch of that name from the save.
bool HasOwnBranch(Session& session) {
  if (session.state().is_branch_deleted) return false;
  const git::Git& git = session.repository().git();
  const auto tip = git.FindCommit("refs/heads/" + session.state().task.branch);
  const auto& removed = session.state().removed;
  return tip && !(removed && !removed->saved.empty() && git.IsAncestor(removed->saved, *tip));
}

void DeleteWorktreeAndBranch(Session& session) {
  const Created& task = session.state().task;
  for (const Run& run : session.state().runs) WithdrawTicket(session.store().RunDir(run));
  git::RemoveWorktree(session.repository(), floors::BaseWorktreeOf(task.worktree));
  git::RemoveWorktree(session.repository(), task.worktree);
  if (HasOwnBranch(session)) git::DeleteBranch(session.repository(), task.branch);
  if (!session.state().is_branch_deleted) session.store().Record(BranchDeleted{});
}

bool HasAnythingToRemove(Session& session) {
  const Created& task = session.state().task;
  return git::IsWorktree(task.worktree) || HasOwnBranch(session);
}

bool HasLaterWork(Session& session, const Proposed& pull) {
  const auto tip =
      session.repository().git().FindCommit("refs/heads/" + session.state().task.branch);
  if (tip && *tip != pull.commit) return true;
  std::optional<Workspace> workspace = ExistingWorkspace(session);
  return (workspace ? workspace->Current().tree : session.state().tree) != pull.tree;
}

Pruned PruneTask(Session& session, const Proposed& pull) {
  if (HasLaterWork(session, pull)) {
    throw Refused("it has work that its merged pull request lacks",
                  "to save that and remove it: " + session.Command("rm"));
  }
  // After a crash, a file of the user's own can pass for a leftover.
  std::optional<Workspace> workspace = ExistingWorkspace(session);
  if (workspace && !workspace->leftovers().empty()) workspace->KeepEverything("saved/leftovers");
  if (workspace) Salvage(*workspace, session.store().directory(), session.reporter());
  if (!session.state().removed) session.store().Record(Removed{});
  DeleteWorktreeAndBranch(session);
  const git::Git& git = session.repository().git();
  Pruned pruned{.id = session.id()};
  for (const std::string& ref : git::RefsUnder(git, session.store().refs())) {
    if (ref.starts_with(session.store().refs() + "saved/") && git.TreeOf(ref) != pull.tree) {
      pruned.kept.push_back(ref);
    } else {
      git.Run({"update-ref", "-d", ref});
    }
  }
  return pruned;
}

}  // namespace

std::string Remove(Session& session) {
  const auto& removed = session.state().removed;
  if (removed && !HasAnythingToRemove(session)) session.RequirePhase("rm", {});
  std::string saved = SaveEverything(session);
  // An `rm` that was cut short after deleting the worktree had saved more than is left to save.
  const bool is_gone = !git::IsWorktree(session.state().task.worktree);
  if (removed && !removed->saved.empty() && is_gone) saved = removed->saved;
  session.store().Record(Removed{saved});
  DeleteWorktreeAndBranch(session);
  return saved;
}

std::vector<Pruned> Prune(Context& context, const git::Repository& repository) {
  std::optional<Forge> forge;
  std::vector<Pruned> pruned;
  for (const fs::path& directory : Catalog(context, repository).Directories()) {
    try {
      Session session(context, repository, directory);
      const std::optional<Proposed> pull = session.state().pull;
      if (!pull) continue;
      const bool has_snapshots =
          !git::RefsUnder(repository.git(), session.store().refs() + "runs/").empty();
      if (!has_snapshots && !HasAnythingToRemove(session)) continue;
      if (!forge) forge = Forge::Choose(context, repository, LoadSettings(repository.checkout()));
      if (forge->GetPull(pull->number).state != sdk::PullState::kMerged) continue;
      pruned.push_back(PruneTask(session, *pull));
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kRefused || Interrupted()) throw;
      context.reporter.Warning(fmt::format("{} is kept: {}; {}", directory.filename().string(),
                                           error.what(), error.hint()));
    }
  }
  return pruned;
}

}  // namespace bottega::task
