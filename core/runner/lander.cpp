#include "core/runner/lander.hpp"

#include <utility>

#include <fmt/core.h>

#include "core/git/base.hpp"
#include "core/git/commits.hpp"
#include "core/git/remote.hpp"
#include "core/git/worktree.hpp"
#include "core/landing/commit.hpp"
#include "core/landing/landed.hpp"
#include "core/markdown/embed.hpp"
#include "core/system/interrupt.hpp"

namespace bottega {

bool landing::IsAfterMerge(const std::string& step) {
  const std::string name = step.substr(step.rfind('/') + 1);
  return step != name && (name == kLandedStep || name == kClearAction);
}

Acted Lander::Act(const std::string& action) {
  static const std::map<std::string, Acted (Lander::*)()> actions{
      {landing::kCommitStep, &Lander::Commit},
      {landing::kProposeAction, &Lander::Propose},
      {"take-in", &Lander::TakeIn},
      {"catch-up", &Lander::CatchUp},
      {"merge", &Lander::Merge},
      {"push", &Lander::Push},
      {landing::kClearAction, &Lander::Clear}};
  return (this->*actions.at(action))();
}

Acted Lander::Commit() {
  if (NoteUnrecordedConflicts()) return {engine::kNeedsWork, "a merge has conflicts"};
  try {
    RequireOnBranch(node_.workspace(), node_.placement().branch);
    CommitWork(node_.crew().repository(), node_.workspace(), delivery_.commit_message);
    return {};
  } catch (const git::TimedOut&) {
    throw;
  } catch (const Error& error) {
    // Most often a hook that objects to the work, which an agent can mend.
    if (Interrupted() || Contains(error.what(), "No space left")) throw;
    return {engine::kNeedsWork, error.what()};
  }
}

Acted Lander::Propose() {
  const Forge& forge = delivery_.forge;
  if (auto drift = Drift()) return *drift;
  const std::string commit = Head();
  const std::string tree = node_.workspace().Current().tree;
  const std::optional<Proposed> known = progress().pull;
  if (known && known->commit == commit && progress().feedback.marks.empty()) return {};

  std::optional<sdk::Pull> pull =
      known ? forge.GetPull(known->number) : forge.FindPull(delivery_.branch);
  if (known && pull->state != sdk::PullState::kOpen)
    return {};  // The watch says what became of it.
  const bool is_merged = pull && pull->state == sdk::PullState::kMerged;
  if (is_merged && pull->head_commit != commit) pull.reset();  // Older work under the same name.
  if (!pull || !is_merged) {
    if (!git::Push(node_.workspace().git(), forge.head_remote(), commit, delivery_.branch)) {
      return {"moved", "others have pushed to " + delivery_.branch};
    }
    const std::string body = node_.crew().masker().Mask(delivery_.body());
    pull = forge.Propose(
        {delivery_.branch, delivery_.target, delivery_.title, body, delivery_.opens_draft}, pull);
    AnswerThreads(*pull, commit);
  }
  node_.Store(
      Proposed{pull->number, pull->url, commit, tree, IsoTime(node_.crew().context().clock.Now())});
  return {.reason = fmt::format("pushed {} to {}", git::Abbreviated(commit), pull->url)};
}

void Lander::AnswerThreads(const sdk::Pull& pull, const std::string& commit) {
  constexpr std::size_t kReplyBytes = 4000;
  if (progress().feedback.threads.empty()) return;
  const auto run = progress().last_runs.find(landing::kFixer);
  const std::string account =
      run == progress().last_runs.end() ? "" : node_.MessageOf(run->second, run->first);
  const std::string reply = fmt::format("Answered with {}.\n\n{}", commit,
                                        markdown::Contained(Clipped(account, kReplyBytes)));
  const bool can_resolve = delivery_.forge.Describe().can_resolve_threads;
  for (const std::string& thread : progress().feedback.threads) {
    try {
      delivery_.forge.Reply(pull.number, thread, reply, "fix/" + commit);
      if (can_resolve) delivery_.forge.Resolve(pull.number, thread);
    } catch (const PluginError& error) {
      if (error.status() != BOTTEGA_NOT_FOUND) throw;  // Its author deleted it.
    }
  }
}

Acted Lander::TakeIn() {
  if (NoteUnrecordedConflicts()) return {};
  const std::optional<std::string> pushed = ForeignCommits();
  if (!pushed) return {};
  TargetTip();  // A forge's "update branch" button merges the target in, which is not this work.
  return MergeIn(*pushed, delivery_.forge.head_remote() + "/" + delivery_.branch,
                 git::NewestBaseIn(git(), *pushed, delivery_.target, progress().base_commit));
}

Acted Lander::CatchUp() {
  if (NoteUnrecordedConflicts()) return {};
  if (auto drift = Drift()) return *drift;
  if (delivery_.is_direct) {
    if (WasMerged()) return {"merged"};
  } else if (const auto fate =
                 FateOf(delivery_.forge.GetPull(progress().pull->number), delivery_.target)) {
    return {fate->label, fate->detail};
  }
  const std::string tip = TargetTip();
  if (tip == progress().base_commit && git().IsAncestor(tip, Head())) return {};
  return MergeIn(tip, delivery_.target, tip);
}

Acted Lander::MergeIn(const std::string& commit, const std::string& source,
                      const std::string& base) {
  Workspace& workspace = node_.workspace();
  const Strings conflicts =
      MergeInto(workspace, commit, fmt::format("Merge {} into {}", source, delivery_.branch));
  workspace.Keep("sync/" + git::Abbreviated(commit));
  node_.Store(Synced{base, workspace.Current().tree, conflicts});
  if (conflicts.empty() && IsMerging(workspace)) return Commit();
  return {.reason = fmt::format("merged {} in", source)};
}

/// For a merge that a crash kept off the record.
bool Lander::NoteUnrecordedConflicts() {
  Workspace& workspace = node_.workspace();
  const auto merging = workspace.git().FindCommit("MERGE_HEAD");
  if (!merging || !progress().conflicts.empty()) return false;
  const Strings conflicts = ConflictsIn(workspace);
  if (conflicts.empty()) return false;
  node_.Store(Synced{git::NewestBaseIn(git(), *merging, delivery_.target, progress().base_commit),
                     workspace.Current().tree, conflicts});
  return true;
}

bool Lander::HasUncommittedWork() {
  Workspace& workspace = node_.workspace();
  const Snapshot& now = workspace.Current();
  return now.tree != workspace.TreeOf(now.head) || IsMerging(workspace);
}

std::optional<Acted> Lander::Drift() {
  if (HasUncommittedWork())
    return Acted{"changed", "the worktree has changes that are not committed"};
  if (node_.workspace().Current().tree == progress().tree || IsUnrecordedCatchUp())
    return std::nullopt;
  return Acted{"changed", "someone else has committed in the worktree"};
}

/// Whether HEAD only merges the target into the known work, as a crash may keep off the record.
bool Lander::IsUnrecordedCatchUp() const {
  const std::string head = Head();
  const auto ours = git().FindCommit(head + "^1");
  const auto theirs = git().FindCommit(head + "^2");
  return theirs && git().TreeOf(*ours) == progress().tree &&
         git().IsAncestor(*theirs, TargetTip()) &&
         git::MergedTree(git(), *ours, *theirs) == git().TreeOf(head);
}

Acted Lander::Merge() {
  if (auto drift = Drift()) return *drift;
  // A pass from an earlier run is stale: someone may have objected since.
  if (!may_merge() || std::exchange(cleared_, {}) != Head()) return {"unwatched"};
  if (!git().IsAncestor(TargetTip(), Head())) return {"behind", delivery_.target + " has moved on"};
  const std::int64_t number = progress().pull->number;
  try {
    delivery_.forge.Merge(
        {.number = number},
        {.expected_head = Head(),
         .expected_base = delivery_.target,
         .method = delivery_.rules.merge_method,
         .title = fmt::format("{} (#{})", Split(delivery_.commit_message, '\n').at(0), number)});
  } catch (const PluginError& error) {
    if (error.status() != BOTTEGA_CONFLICT) throw;
    return {"refused", error.what()};
  }
  return {.reason = fmt::format("merged {} into {}", progress().pull->url, delivery_.target)};
}

Acted Lander::Push() {
  if (WasMerged()) return {};
  if (auto drift = Drift()) return *drift;
  if (git::IsTrunk(delivery_.trunks, delivery_.target))
    throw Refused("bottega never pushes onto " + delivery_.target, "deliver by pull request");
  Acted behind{"behind", delivery_.target + " has moved on"};
  const std::string tip = TargetTip();
  if (!git().IsAncestor(tip, Head())) return behind;
  const std::string tree = node_.workspace().Current().tree;
  const std::string commit = tree == git().TreeOf(tip)
                                 ? tip
                                 : git::CommitTree(git(), tree, {tip}, delivery_.commit_message);
  // First, so that a later run knows which commit to look for.
  node_.Store(Proposed{0, "", commit, tree, IsoTime(node_.crew().context().clock.Now())});
  if (!git::Push(node_.workspace().git(), delivery_.forge.base_remote(), commit, delivery_.target))
    return behind;
  return {.reason = fmt::format("pushed {} onto {}", git::Abbreviated(commit), delivery_.target)};
}

bool Lander::WasMerged() const {
  const std::optional<Proposed>& proposed = progress().pull;
  if (!proposed) return false;
  if (delivery_.is_direct) {
    const std::string tip = TargetTip();
    return git().FindCommit(proposed->commit) && git().IsAncestor(proposed->commit, tip);
  }
  const sdk::Pull pull = delivery_.forge.GetPull(proposed->number);
  return pull.state == sdk::PullState::kMerged && pull.base == delivery_.target;
}

Acted Lander::Clear() {
  std::optional<sdk::Pull> pull;
  if (!delivery_.is_direct) pull = delivery_.forge.GetPull(progress().pull->number);
  const Placement placement = node_.placement();
  const auto local = git().FindCommit("refs/heads/" + placement.branch);
  const bool is_covered = (!local || IsCovered(*local, pull)) &&
                          (!git::IsWorktree(placement.path) || !HasUncommittedWork());
  if (!is_covered) {
    node_.reporter().Warning(fmt::format("{} holds work that did not land, so it stays, in {}",
                                         placement.branch, placement.path.string()));
    return {};
  }
  if (pull) {
    git::DeleteRemoteBranch(git(), delivery_.forge.head_remote(), delivery_.branch,
                            pull->head_commit);
  }
  node_.Vacate();
  return {};
}

bool Lander::IsCovered(const std::string& commit, const std::optional<sdk::Pull>& pull) const {
  if (!pull) return git().TreeOf(commit) == progress().pull->tree;
  const std::string tip = TargetTip();
  return HoldsWorkOf(git(), tip, commit) ||
         (HoldsMergeOf(git(), tip, *pull) && git().IsAncestor(commit, pull->head_commit));
}

bool Lander::may_merge() const {
  return delivery_.merges && !git::IsTrunk(delivery_.trunks, delivery_.target);
}

std::string Lander::TargetTip() const {
  return git::RequireOnRemote(node_.crew().repository(), delivery_.forge.base_remote(),
                              delivery_.target);
}

std::optional<std::string> Lander::ForeignCommits() const {
  auto pushed =
      git::TipOnRemote(node_.crew().repository(), delivery_.forge.head_remote(), delivery_.branch);
  return pushed && !git().IsAncestor(*pushed, Head()) ? pushed : std::nullopt;
}

}  // namespace bottega
