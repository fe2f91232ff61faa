#include "core/landing/rewrites.hpp"

#include <utility>

#include <fmt/core.h>

#include "core/git/base.hpp"
#include "core/git/move.hpp"
#include "core/git/refs.hpp"
#include "core/git/remote.hpp"
#include "core/git/removed.hpp"
#include "core/landing/commit.hpp"
#include "core/landing/push.hpp"

namespace bottega {

bool Rewrites::IsBaseRewritten(const std::string& base_tip) {
  return !OldBasesOf(Head(), base_tip).empty() || HasOnlyFilesOfOldBase(Head(), base_tip);
}

bool Rewrites::HaveOthersPushed(const std::string& base_tip) {
  return CommitsToMerge() || IsOwnBranchRewritten(base_tip);
}

std::optional<std::string> Rewrites::CommitsToMerge() {
  const std::optional<std::string>& pushed = RemoteTip();
  if (!pushed || pushed == Superseded() || git().IsAncestor(*pushed, Head())) return std::nullopt;
  return pushed;
}

bool Rewrites::Follow(const std::string& base_tip) {
  const bool has_changed = FollowOwnBranch(base_tip);
  if (!FollowBase(base_tip)) return has_changed;
  FollowOwnBranch(base_tip);  // What others have added to the branch has to move too.
  return true;
}

bool Rewrites::PushBranch() {
  if (CommitsToMerge()) return false;
  const Workspace& workspace = node_.workspace();
  if (!PushWork(node_.session(), workspace.git(),
                {branches_.remote, branches_.pushed, Head(), RemoteTip().value_or("")}))
    return false;
  if (git().FindCommit(SupersededRef(workspace)))
    git::ReplaceRefs(node_.repository(), {SupersededRef(workspace)});
  return true;
}

bool Rewrites::FollowOwnBranch(const std::string& base_tip) {
  if (IsOwnBranchRewritten(base_tip)) {
    TakePersonsVersion(base_tip);
    return true;
  }
  const std::optional<std::string> superseded = Superseded();
  if (!superseded || superseded == RemoteTip()) return false;
  CarryOver(*superseded, base_tip);
  return true;
}

bool Rewrites::FollowBase(const std::string& base_tip) {
  Workspace& workspace = node_.workspace();
  const Snapshot now = workspace.Current();
  // The files of a merge under way grew from both of its sides.
  const auto merging = workspace.git().FindCommit("MERGE_HEAD");
  std::string head =
      merging ? git::SnapshotCommit(git(), now.tree, {now.head, *merging}, "Merge") : now.head;
  std::string pushed = head;
  Strings old_bases = OldBasesOf(head, base_tip);
  if (old_bases.empty()) {
    if (!HasOnlyFilesOfOldBase(head, base_tip)) return false;
    // A commit since the purge may have added the removed files again, so only the files move.
    head = progress().base_commit;
    old_bases = {head};
    if (progress().pull) pushed = progress().pull->commit;
  }

  node_.repository().RequireIdentity();
  git::MovedWork moved = git::MoveWork(workspace.git(), {head, now.tree}, old_bases,
                                       {base_tip, git().TreeOf(base_tip)});
  if (merging) {
    moved.head = base_tip;  // Its conflict markers belong in no commit.
    AddMissing(moved.conflicts, ConflictsIn(workspace));
  }
  const std::string supersedes = Superseded().value_or(PushedPartOf(pushed, old_bases));
  const std::string saved =
      Replace({moved.head, {base_tip, moved.tree, moved.conflicts}, supersedes});
  node_.reporter().Progress(fmt::format(
      "{0} was rewritten, so only this work's own changes were moved onto the new {0}; the work as "
      "it was is kept as {1}",
      node_.BaseBranch(), saved));
  return true;
}

void Rewrites::TakePersonsVersion(const std::string& base_tip) {
  const std::string& pushed = *RemoteTip();
  const Strings old_bases = OldBasesOf(pushed, base_tip);
  const std::string base =
      old_bases.empty() ? git().MergeBase(pushed, base_tip).value_or(base_tip) : old_bases.front();
  const std::string saved = Replace({pushed, {base, git().TreeOf(pushed)}});
  took_branch_ = true;
  node_.reporter().Progress(fmt::format(
      "{} was rewritten on {}, so that version is the work now; the earlier one is kept as {}",
      branches_.pushed, branches_.remote, saved));
}

void Rewrites::CarryOver(const std::string& superseded, const std::string& base_tip) {
  const std::string& pushed = *RemoteTip();
  Strings old_bases = OldBasesOf(pushed, base_tip);
  old_bases.push_back(superseded);
  Workspace& workspace = node_.workspace();
  git::MovedWork moved = git::MoveWork(workspace.git(), {pushed, git().TreeOf(pushed)}, old_bases,
                                       {Head(), workspace.Current().tree});
  AddMissing(moved.conflicts, progress().conflicts);
  Replace({moved.head, {progress().base_commit, moved.tree, moved.conflicts}, pushed});
  node_.reporter().Progress(
      fmt::format("took in the commits that others pushed to {}", branches_.pushed));
}

std::string Rewrites::PushedPartOf(const std::string& head, const Strings& old_bases) {
  const auto shared = RemoteTip() ? git().MergeBase(*RemoteTip(), head) : std::nullopt;
  const auto holds_it = [&](const std::string& base) { return git().IsAncestor(*shared, base); };
  return shared && std::ranges::none_of(old_bases, holds_it) ? *shared : "";
}

std::string Rewrites::Replace(Replacement replacement) {
  replacement.work.follows_rewrite = true;
  RequireOnBranch(node_.workspace(), branches_.local);
  return ReplaceWork(node_, replacement);
}

bool Rewrites::IsOwnBranchRewritten(const std::string& base_tip) {
  const std::optional<std::string>& pushed = RemoteTip();
  if (!pushed) return false;
  if (const auto superseded = Superseded()) return !git().IsAncestor(*superseded, *pushed);
  const std::optional<Proposed>& pull = progress().pull;
  const std::string proposed = pull ? pull->commit : "";
  // A history purge of all local branches removes `proposed` from HEAD too, but keeps its files.
  if (!proposed.empty() && !progress().has_left_pull && !git().IsAncestor(proposed, *pushed) &&
      !git().IsAncestor(proposed, Head()))
    return true;
  // Older work under the same name may have reached this work through its base.
  const auto is_own = [&](const std::string& fork) {
    return !git().IsAncestor(fork, base_tip) || fork == proposed;
  };
  const git::RemoteBranch branch{branches_.remote, branches_.pushed, *pushed};
  return std::ranges::any_of(git::LostForks(node_.repository(), branch, {proposed}, Head()),
                             is_own);
}

Strings Rewrites::OldBasesOf(const std::string& head, const std::string& base_tip) const {
  const git::RemoteBranch base{git::BaseRemote(git()), node_.BaseBranch(), base_tip};
  Strings forks = git::RemovedForks(git(), RecordedBases(), base_tip, head);
  const std::optional<Proposed>& pull = progress().pull;
  const std::string& start = branches_.given_start;
  for (const std::string& fork : git::LostForks(node_.repository(), base, {}, head)) {
    // The work's own commits are not an old base, even if someone once pushed them to the base.
    const bool is_own = (pull && git().IsAncestor(pull->commit, fork)) ||
                        (!start.empty() && git().IsAncestor(fork, start));
    if (Has(forks, fork) || (is_own && !git().IsAncestor(fork, progress().base_commit))) continue;
    forks.insert(forks.begin(), fork);
  }
  return forks;
}

bool Rewrites::HasOnlyFilesOfOldBase(const std::string& head, const std::string& base_tip) const {
  const std::string& base = progress().base_commit;
  if (base.empty() || git().IsAncestor(base, base_tip) || git().IsAncestor(base, head))
    return false;
  if (!Has(RecordedBases(), base)) return false;
  if (!git().FindCommit(base)) {
    throw Error(ErrorKind::kStopped,
                fmt::format("{} was rewritten, and this clone no longer has {}, so bottega cannot "
                            "tell this work's changes from what was removed",
                            node_.BaseBranch(), git::Abbreviated(base)),
                fmt::format("start the work anew, and copy what you want to keep from {}",
                            node_.workspace().path().string()));
  }
  const auto fork = git().MergeBase(head, base_tip);
  const auto distance_to = [&](const std::string& commit) {
    return git::ChangedPaths(git(), commit, node_.workspace().Current().tree).size();
  };
  // A rebase or an aborted merge moves the files too, so see which base they are closer to.
  return !fork || distance_to(base) <= distance_to(*fork);
}

Strings Rewrites::RecordedBases() const {
  Strings bases{progress().base_commit};
  if (progress().pull) bases.push_back(progress().pull->base_commit);
  // Skip bases that may never have been pushed. If one was, LostForks finds it in the reflog.
  std::erase_if(bases, [&](const std::string& commit) {
    return git::MayBeUnpushed(node_.repository(), node_.BaseBranch(), commit);
  });
  return bases;
}

const std::optional<std::string>& Rewrites::RemoteTip() {
  if (std::exchange(has_fetched_, true) || branches_.pushed.empty()) return remote_tip_;
  const git::Fetched fetched =
      git::FetchBranch(node_.repository(), branches_.remote, branches_.pushed);
  // If the fetch failed, use the last fetched tip. The lease of a push catches a stale one.
  const std::string tracking = git::TrackingRef(branches_.remote, branches_.pushed);
  remote_tip_ = fetched.problem.empty() ? fetched.commit : git().FindCommit(tracking);
  return remote_tip_;
}

std::optional<std::string> Rewrites::Superseded() {
  auto superseded = git().FindCommit(SupersededRef(node_.workspace()));
  if (!superseded || !RemoteTip()) return std::nullopt;
  // Ignore a stale ref: a crash may have come between the push and the ref's deletion.
  const auto shared = git().MergeBase(*RemoteTip(), Head());
  const bool was_replaced = shared && !git().IsAncestor(*shared, *superseded) &&
                            !git().IsAncestor(*shared, progress().base_commit);
  return was_replaced ? std::nullopt : superseded;
}

Error MustBeRebased(const std::string& remote, const std::string& branch, const std::string& base,
                    const std::string& fork) {
  const std::string rebase = ShellLine({"git", "rebase", "--onto", remote + "/" + base,
                                        git::Abbreviated(fork), remote + "/" + branch});
  const std::string push =
      ShellLine({"git", "push", "--force-with-lease", remote, "HEAD:" + branch});
  return {ErrorKind::kStopped,
          fmt::format("{0} holds {1}, which was removed from {2}, so do not merge {0} as it is",
                      branch, git::Abbreviated(fork), base),
          fmt::format("move {} onto the new {}, then go on: {} && {}", branch, base, rebase, push)};
}

}  // namespace bottega
