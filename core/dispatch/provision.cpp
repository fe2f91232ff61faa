#include "core/dispatch/provision.hpp"

#include <fmt/core.h>

#include "core/config/settings.hpp"
#include "core/dispatch/shell.hpp"
#include "core/git/worktree.hpp"

namespace bottega {
namespace {

void RunSetup(const Site& site, Workspace& workspace, const Settings& settings,
              const fs::path& log) {
  site.context.reporter.Progress("setting up the worktree: " + settings.setup_cmd);
  const Ending ending = RunShell(site, workspace,
                                 {.line = settings.setup_cmd,
                                  .timeout_seconds = settings.test_timeout,
                                  .log = log,
                                  .confined = false});
  if (ending.exit_code == 0 && ending.cause == EndCause::kExited) return;
  const std::string how = ending.cause == EndCause::kTimedOut
                              ? "ran past test_timeout"
                              : fmt::format("exited with {}", ending.exit_code);
  throw Error(
      ErrorKind::kStopped,
      fmt::format("setup_cmd {}; its log is {}\n{}", how, log.string(), TailOfLog(log)),
      "correct setup_cmd in bottega.json; the next command that needs the worktree runs it again");
}

/// Git writes the index last. Without one, the files not yet checked out would pass for deleted.
void RequireWholeCheckout(const Workspace& workspace) {
  const fs::path index =
      workspace.git().Run({"rev-parse", "--path-format=absolute", "--git-path", "index"});
  if (fs::exists(index)) return;
  const std::string path = workspace.path();
  throw Refused(fmt::format("git has not finished checking out {}", path),
                "unless it is still at work, clear it away and run the command again: " +
                    ShellLine({"git", "worktree", "remove", "--force", "--force", path}));
}

void PutWorkBack(const Site& site, Workspace& workspace, const std::string& tree) {
  // Only onto a clean checkout: anything else there is newer than the snapshot.
  if (tree.empty() || workspace.Current().tree != workspace.git().TreeOf("HEAD")) return;
  if (workspace.git().Ask({"cat-file", "-e", tree})) {
    workspace.Restore(tree);
    return;
  }
  site.context.reporter.Warning(fmt::format(
      "the last snapshot is not in this clone, so {} lacks the work that was not pushed",
      workspace.path().string()));
}

}  // namespace

Workspace OpenWorkspace(const Site& site, const Placement& placement) {
  git::ReconnectWorktree(site.repository, placement.path);
  if (!git::IsWorktree(placement.path)) {
    git::AddWorktree(site.repository, placement.path, placement.branch, placement.start);
  }
  Workspace workspace(placement.path, placement.refs);
  if (workspace.is_provisioned()) return workspace;
  RequireWholeCheckout(workspace);

  PutWorkBack(site, workspace, placement.tree);
  git::CheckOutSubmodules(site.repository, workspace.git(), site.context.reporter);
  const Strings included = git::IncludedFiles(site.repository);
  workspace.MarkIncluded(included);
  git::CopyIncludedFiles(site.repository, included, placement.path);
  const Settings settings = LoadSettings(site.repository.checkout());
  if (!settings.setup_cmd.empty()) RunSetup(site, workspace, settings, placement.setup_log);
  workspace.MarkProvisioned();
  return workspace;
}

void DiscardWorkspace(const git::Repository& repository, const Placement& placement) {
  const git::Git& git = repository.git();
  git::ReconnectWorktree(repository, placement.path);
  if (git::IsWorktree(placement.path))
    Workspace(placement.path, placement.refs).KeepEverything("saved/removed");
  git::RemoveWorktree(repository, placement.path);
  const auto tip = git.FindCommit("refs/heads/" + placement.branch);
  if (!tip) return;
  git.Run({"update-ref", placement.refs + "saved/branch-" + git::Abbreviated(*tip), *tip});
  git::DeleteBranch(repository, placement.branch);
}

void HandBackWorkspace(const fs::path& path, const std::string& refs, const std::string& commit) {
  Workspace workspace(path, refs);
  workspace.KeepEverything("saved/handed-back");
  workspace.Restore(workspace.git().TreeOf("HEAD"));
  for (const std::string& leftover : workspace.leftovers()) fs::remove(path / leftover);
  workspace.git().Run({"reset", "--quiet"});
  workspace.git().Run({"switch", "--quiet", "--no-overwrite-ignore", "--detach", commit});
  Workspace::Forget(path);
}

}  // namespace bottega
