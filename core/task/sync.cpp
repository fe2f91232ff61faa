#include "core/task/sync.hpp"

#include <fmt/core.h>

#include "core/git/base.hpp"
#include "core/git/remote.hpp"
#include "core/landing/commit.hpp"
#include "core/task/approval.hpp"
#include "core/task/pull_request.hpp"

namespace bottega::task {
Rewrites LookAtRemote(Task& task) {
  const Created& created = task.state().created;
  return {task.node(),
          {.local = created.branch,
           .remote = git::PushRemote(task.repository().git()),
           .pushed = created.branch,
           .given_start = created.fork.empty() ? "" : created.start}};
}

bool FollowRewrites(Task& task, Rewrites& remote) {
  const git::Git& git = task.repository().git();
  const auto tip = git::LastFetched(git, task.state().created.base);
  return tip && remote.Follow(*tip);
}

SyncResult Sync(Task& task) {
  task.Settle();
  task.RequirePhase("sync", {Phase::kNew, Phase::kQuestions, Phase::kPlanned, Phase::kApproved,
                             Phase::kStopped, Phase::kDone});
  const State& state = task.state();
  if (state.approval) RequirePlanIntact(task);
  SettleSettings(task);
  Workspace& workspace = task.workspace();
  const git::Git& git = workspace.git();

  std::string tip = git::FreshTipOf(task.repository(), state.created.base, task.reporter());
  git::WarnIfAhead(task.repository(), state.created.base, tip, task.reporter());
  Rewrites remote = LookAtRemote(task);
  if (FollowRewrites(task, remote) && git.IsAncestor(tip, state.base_commit))
    return SyncResult::kFollowedRewrite;
  const std::optional<std::string> merging = git.FindCommit("MERGE_HEAD");
  const bool is_merging_base = merging && git.IsAncestor(*merging, tip);
  if (is_merging_base && !git.IsAncestor(*merging, state.base_commit)) {
    tip = *merging;  // A crash cut this merge short before it was recorded.
  } else {
    // Git is asked, not the journal: a merge on record may have been aborted since.
    const bool holds_base = is_merging_base || git.IsAncestor(state.base_commit, "HEAD");
    if (holds_base && git.IsAncestor(tip, state.base_commit)) return SyncResult::kUnchanged;
    CommitTask(task);
    MergeInto(workspace, tip,
              fmt::format("Merge {} into {}", state.created.base, state.created.branch));
  }
  RecordMerge(task.node(), tip, tip);
  return SyncResult::kMerged;
}

}  // namespace bottega::task
