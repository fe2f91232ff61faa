#include "core/dispatch/provision.hpp"

#include <fmt/core.h>

#include "core/config/settings.hpp"
#include "core/dispatch/folding.hpp"
#include "core/dispatch/launcher.hpp"
#include "core/dispatch/product_removal.hpp"
#include "core/dispatch/salvage.hpp"
#include "core/dispatch/setup_cmd.hpp"
#include "core/git/branches.hpp"
#include "core/git/inner.hpp"
#include "core/git/worktree.hpp"
#include "core/system/disk_space.hpp"

namespace bottega {
namespace {

void PutWorkBack(const JobContext& job, Workspace& workspace, const std::string& tree) {
  // Only onto a clean checkout: anything else there is newer than the snapshot.
  if (tree.empty() || workspace.Current().tree != workspace.git().TreeOf("HEAD")) return;
  if (workspace.git().HasObject(tree)) {
    workspace.Restore(tree);
    return;
  }
  job.context.reporter.Warning(fmt::format(
      "the last snapshot is not in this clone, so {} lacks the work that was not pushed",
      workspace.path().string()));
}

}  // namespace

ShellCommand SetupCommand(const Settings& settings, const fs::path& log) {
  return {.line = settings.setup_cmd,
          .timeout_seconds = settings.test_timeout,
          .launcher = settings.test_launcher == kNoLauncher ? kNoLauncher : settings.setup_launcher,
          .log = log,
          .confined = false,
          .folder = settings.folder};
}

std::optional<Workspace> ReclaimWorkspace(const git::Repository& repository, const fs::path& path,
                                          const std::string& refs, Reporter& reporter) {
  // A job may have broken the .git link, and then only the repository knows the worktree.
  if (!git::FindGitDir(repository, path)) git::ReconnectWorktree(repository, path);
  std::optional<Workspace> workspace = Workspace::Find(repository, path, refs);
  if (!workspace) return std::nullopt;
  PutBackWhatWasSetAside(*workspace);
  for (const std::string& remark : workspace->CloseView())
    reporter.Warning("a job that was cut short " + remark);
  if (const auto saved = workspace->MendRewrite()) {
    reporter.Warning(
        fmt::format("git or setup_cmd was cut short in {}, so its files were put in order; as they "
                    "were, they are kept as {}",
                    path.string(), *saved));
  }
  return workspace;
}

Workspace CheckOutWorkspace(const JobContext& job, const Placement& placement) {
  const git::Repository& repository = job.repository;
  Reporter& reporter = job.context.reporter;
  auto found = ReclaimWorkspace(repository, placement.path, placement.refs, reporter);
  if (!found) {
    git::AddWorktree(repository, placement.path, placement.branch, placement.start);
    found = Workspace::Find(repository, placement.path, placement.refs);
  }
  Workspace workspace = std::move(found).value();
  if (workspace.is_provisioned()) return workspace;

  git::CheckOut(repository, workspace.git(), workspace.git_dir(), reporter);
  PutWorkBack(job, workspace, placement.tree);
  if (const auto complaint = git::CheckOutSubmodules(workspace.git(), workspace.git_dir()))
    reporter.Warning("cannot check out the submodules: " + *complaint);
  const Strings included = git::IncludedFiles(job.repository);
  workspace.MarkIncluded(included);
  git::CopyIncludedFiles(job.repository, included, placement.path);
  if (workspace.is_lent()) workspace.MarkLent();
  workspace.MarkProvisioned();
  return workspace;
}

Workspace OpenWorkspace(const JobContext& job, const Placement& placement,
                        const std::function<Settings()>& read_settings) {
  Workspace workspace = CheckOutWorkspace(job, placement);
  if (workspace.needs_setup()) WorktreeSetup(job, workspace, read_settings(), placement).Run();
  return workspace;
}

std::int64_t DiscardWorkspace(const git::Repository& repository, const Placement& placement,
                              Reporter& reporter) {
  const git::Git& git = repository.git();
  const auto is_folded = [&](const std::string& commit) {
    return git.IsAncestor(commit, placement.refs + kFoldedRef);
  };
  std::int64_t freed = 0;
  if (auto workspace = ReclaimWorkspace(repository, placement.path, placement.refs, reporter)) {
    const Snapshot now = workspace->Current();
    const bool is_saved =
        is_folded(now.head) && now.tree == git.TreeOf(now.head) && workspace->leftovers().empty();
    if (!is_saved) workspace->KeepEverything("saved/removed");
    SalvageBeforeRemoval(*workspace, placement.node_dir, reporter);
    freed = SpaceHeldBy(placement.path);
  }
  git::RemoveWorktree(repository, placement.path);
  const auto tip =
      placement.branch.empty() ? std::nullopt : git.FindCommit("refs/heads/" + placement.branch);
  if (!tip) return freed;
  if (!is_folded(*tip))
    git.Run({"update-ref", placement.refs + "saved/branch-" + git::Abbreviated(*tip), *tip});
  git::DeleteBranch(repository, placement.branch);
  return freed;
}

void HandBackWorkspace(Workspace& workspace, const fs::path& node_dir, const std::string& commit,
                       Reporter& reporter) {
  workspace.KeepEverything("saved/handed-back");
  Salvage(workspace, node_dir, reporter);
  workspace.Restore(workspace.git().TreeOf("HEAD"));
  for (const std::string& leftover : workspace.leftovers()) fs::remove(workspace.path() / leftover);
  workspace.git().Run({"reset", "--quiet"});
  workspace.git().Run({"switch", "--quiet", "--no-overwrite-ignore", "--detach", commit},
                      git::WithoutHooks());
  git::RunCheckoutHook(workspace.git(), reporter);
  workspace.Forget();
}

}  // namespace bottega
