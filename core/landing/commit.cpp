#include "core/landing/commit.hpp"

#include <fmt/core.h>

namespace bottega {

void RequireOnBranch(Workspace& workspace, const std::string& branch) {
  if (workspace.Current().branch == branch) return;
  throw Refused(fmt::format("the worktree is on {}, not on {}", workspace.Current().branch, branch),
                ShellLine({"git", "-C", workspace.path(), "switch", "-C", branch}));
}

void CommitWork(const git::Repository& repository, Workspace& workspace,
                const std::string& message) {
  const git::Git& git = workspace.git();
  if (workspace.Current().tree == git.TreeOf("HEAD") && !IsMerging(workspace)) return;
  repository.RequireIdentity();
  workspace.Stage();
  workspace.BeginVisit();  // Hooks leave files too.
  const Completed commit = git.Attempt({"commit", "--quiet", "--cleanup=whitespace", "--file=-"},
                                       {.input = message, .interruptible = true});
  workspace.Refresh();
  if (commit.ok()) return;
  if (commit.timed_out) throw git::TimedOut("commit", commit);
  const Error failure =
      Failed("git commit failed: " + git::ComplaintOf(commit),
             fmt::format("the work is staged in {}; fix that and run the command again "
                         "(\"commit_subject\" in bottega.json sets the message)",
                         workspace.path().string()));
  // For its own failures, git gives 128.
  if (commit.exit_code == 1 && !git::LackedSpace(commit)) throw HookRefusal(failure);
  throw Error(failure);
}

void MergeInto(Workspace& workspace, const std::string& commit, const std::string& message) {
  const git::Git& git = workspace.git();
  const Completed merge = workspace.Rewriting([&] {
    return git.Attempt(
        {"merge", "--quiet", "--ff", "--commit", "--no-squash", "--no-edit", "-m", message, commit},
        {.interruptible = true});
  });
  // With no conflict, a merge is left under way only when a hook declined to commit it.
  if (merge.ok() || (!merge.timed_out && IsMerging(workspace))) return;
  throw Failed("git merge failed: " + git::ComplaintOf(merge),
               "fix that in " + workspace.path().string() + ", then run the command again");
}

void RecordMerge(Node& node, const std::string& commit, const std::string& base) {
  Workspace& workspace = node.workspace();
  workspace.Keep("sync/" + git::Abbreviated(commit));
  node.Store(Synced{base, workspace.Current().tree, ConflictsIn(workspace)});
}

bool IsMerging(const Workspace& workspace) {
  return workspace.git().FindCommit("MERGE_HEAD").has_value();
}

Strings ConflictsIn(const Workspace& workspace) {
  return Split(workspace.git().Run({"diff", "--name-only", "-z", "--diff-filter=U"}), '\0');
}

}  // namespace bottega
