#include "core/node/agent_commits.hpp"

#include <fmt/core.h>

#include "core/git/base.hpp"
#include "core/git/hooks.hpp"
#include "core/git/remote.hpp"
#include "core/git/removed.hpp"
#include "core/markdown/inert.hpp"
#include "core/proof/leaks.hpp"

namespace bottega {
namespace {

/// Why the agent's own commits must not be pushed. Empty if they may be.
std::string WhyUnfit(const git::Git& git, const Masker& secrets, const git::Unpushed& own) {
  if (const Strings leaks = proof::LeaksIn(git, secrets, own); !leaks.empty())
    return Summarize(leaks);
  // No commit records whether it was made with --no-verify.
  if (git::HasAnyHook(git, {git::kPreCommitHook, git::kCommitMessageHook}))
    return "your commit hooks must see all that is pushed";
  for (const auto& [commit, text] : git::MessagesIn(git, own.range)) {
    if (markdown::InertPlainText(text) != text)
      return fmt::format("the message of {} would close an issue or mention somebody",
                         git::Abbreviated(commit));
  }
  return {};
}

/// Writes MERGE_HEAD, so that bottega's next commit redoes the merges in the agent's commits.
void ReopenMerge(Node& node, const git::Unpushed& own, const std::string& start) {
  Workspace& workspace = node.workspace();
  const git::Git& git = workspace.git();
  Strings merged = own.boundary;
  std::erase_if(merged, [&](const std::string& commit) { return git.IsAncestor(commit, start); });
  if (merged.empty()) return;
  const std::string recorded = node.progress().base_commit;
  const std::string base = git::NewestBaseIn(git, "HEAD", node.BaseBranch(), recorded);
  if (base != recorded) node.Store(Synced{base, workspace.Current().tree});
  if (const auto under_way = git.FindCommit("MERGE_HEAD"); under_way && !Has(merged, *under_way))
    merged.insert(merged.begin(), *under_way);
  WriteFile(workspace.git_dir() / "MERGE_HEAD", Join(merged, "\n") + "\n");
}

}  // namespace

void UndoUnfitCommits(Node& node, const Receipt& receipt) {
  const std::string& start = receipt.before.head;
  const std::string end = receipt.after.value_or(receipt.before).head;
  if (start == end) return;
  Workspace& workspace = node.workspace();
  const git::Git& git = workspace.git();
  if (workspace.Current().head != end) return;  // The commits were undone before a crash.
  // The agent's fetch was lost with its view of git, so those commits would count as its own.
  if (workspace.has_fetched())
    git::FetchBranch(node.repository(), git::BaseRemote(git), node.BaseBranch());
  Strings known{start};
  if (!node.progress().base_commit.empty()) known.push_back(node.progress().base_commit);
  // Commits force-pushed off the base are not the agent's. They stay merged, to be found later.
  if (const auto tip = git::LastFetched(git, node.BaseBranch())) {
    const git::RemoteBranch base{git::BaseRemote(node.repository().git()), node.BaseBranch(), *tip};
    std::ranges::move(git::LostForks(node.repository(), base, {}, end), std::back_inserter(known));
  }
  const git::Unpushed own = git::UnpushedUpTo(git, end, known);
  const std::string why = own.commits.empty() ? "" : WhyUnfit(git, node.session().masker(), own);
  if (why.empty()) return;

  const std::string ref = workspace.refs() + "saved/commits-" + git::Abbreviated(end);
  git.Run({"update-ref", ref, end});
  ReopenMerge(node, own, start);
  git.Run({"update-ref", "-m", "bottega: undo an agent's commits", "HEAD", start, end});
  workspace.Refresh();
  node.reporter().Warning(
      fmt::format("the commits of the {} were undone, because {}. Their changes stay in the "
                  "worktree, and the commits are kept as {}",
                  receipt.role, why, ref));
}

}  // namespace bottega
