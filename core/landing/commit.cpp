#include "core/landing/commit.hpp"

#include <fmt/core.h>

#include "core/git/commits.hpp"
#include "core/git/hooks.hpp"

namespace bottega {
namespace {

/// Wraps the line for a commit message. An indented line may be code, and stays as it is.
std::string WrappedForGit(std::string line) {
  constexpr std::size_t kColumns = 72;
  for (std::size_t start = 0; !line.starts_with("  ") && line.size() > start + kColumns;) {
    std::size_t space = line.rfind(' ', start + kColumns);
    if (space == std::string::npos || space <= start) space = line.find(' ', start + kColumns);
    if (space == std::string::npos) break;
    line[space] = '\n';
    start = space + 1;
  }
  return line + "\n";
}

}  // namespace

void RequireOnBranch(Workspace& workspace, const std::string& branch) {
  if (workspace.Current().branch == branch) return;
  throw Refused(fmt::format("the worktree is on {}, not on {}", workspace.Current().branch, branch),
                ShellLine({"git", "-C", workspace.path(), "switch", "-C", branch}));
}

std::string CommitMessageOf(const std::string& subject, const std::string& why,
                            const std::string& last_line) {
  constexpr std::size_t kWhyBytes = 2000;
  std::string body;
  for (const std::string& line : Split(Clipped(Trim(Printable(Normalized(why))), kWhyBytes), '\n'))
    body += WrappedForGit(line);
  return fmt::format("{}\n\n{}{}\n", subject, body.empty() ? "" : body + "\n", last_line);
}

void CommitWork(const git::Repository& repository, Workspace& workspace,
                const std::string& message) {
  const git::Git& git = workspace.git();
  if (git::AreHooksOff() &&
      git::HasAnyHook(git, {git::kPreCommitHook, git::kCommitMessageHook, "pre-push"})) {
    throw Refused(
        "your git hooks would have to run, outside the sandbox, on the code of someone who is not "
        "a collaborator",
        fmt::format("read the code in {}, then commit and push it from there yourself",
                    workspace.path().string()));
  }
  if (workspace.Current().tree == git.TreeOf("HEAD") && !IsMerging(workspace)) return;
  repository.RequireIdentity();
  workspace.Stage();
  workspace.BeginVisit();  // Hooks leave files too.
  const Completed commit =
      git.Attempt({"commit", "--quiet", "--cleanup=whitespace", "--file=-"},
                  {.input = git::SignedOff(git, message), .interruptible = true});
  workspace.Refresh();
  if (commit.ok()) return;
  if (commit.timed_out) throw git::TimedOut("commit", commit);
  const Error failure(ErrorKind::kFailed, "git commit failed: " + git::ComplaintOf(commit),
                      fmt::format("the work is staged in {}; fix that and run the command again "
                                  "(\"commit_subject\" in bottega.json sets the message)",
                                  workspace.path().string()),
                      git::LackedSpace(commit));
  // Exit code 1 means that a hook refused: git's own failures exit with 128.
  if (commit.exit_code == 1 && !failure.is_disk_full()) throw HookRefusal(failure);
  throw Error(failure);
}

void MergeInto(Workspace& workspace, const std::string& commit, const std::string& message) {
  const git::Git& git = workspace.git();
  const Completed merge = workspace.Rewriting([&] {
    return git.Attempt({"merge", "--quiet", "--ff", "--commit", "--no-squash", "--no-edit", "-m",
                        git::SignedOff(git, message), commit},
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
