#include "core/landing/merge_queue.hpp"

#include <fmt/core.h>

#include "core/landing/delivery.hpp"
#include "core/landing/unproved_target.hpp"

namespace bottega {
namespace {

StackedCommit StackAt(const git::Git& git, const std::string& commit) {
  return {commit, git.TreeOf(commit)};
}

}  // namespace

Node& MergeQueue::node() const { return leader_.node(); }

engine::Proof MergeQueue::Prove() {
  batch_.reset();
  if (auto outcome = TurnAway()) return *outcome;
  const auto [turned_away, needs_latest_base] = leader_.Admit();
  if (turned_away) return *turned_away;

  Lane& lane = node().session().LaneOf(target());
  const bool takes_others = !needs_latest_base && leader_.alone_ != leader_.Head();
  if (takes_others && node().session().policy().jobs > 1) lane.AwaitLull();
  const StackedCommit tip = StackAt(leader_.git(), leader_.TargetTip());
  if (!leader_.rules_.shipment().second_parent.empty()) leader_.rules_.follow_trunk();
  if (leader_.LookAtRemote().IsBaseRewritten(tip.commit))
    return QueueOutcome("conflicting", target() + " was rewritten");
  if (needs_latest_base && !leader_.git().IsAncestor(tip.commit, leader_.Head())) {
    // The lane is kept, or other merges would outdate the work again.
    node().HoldLaneAt(leader_.StepNamed(landing::kUpdateStep));
    return QueueOutcome("behind", target() + " has moved on, and a rule wants it merged in first");
  }
  std::optional<StackedCommit> own = leader_.StackOn(tip);
  if (!own) return QueueOutcome("conflicting", "it conflicts with what has landed on " + target());
  if (const auto objection = leader_.ObjectionTo({tip, *own}))
    return proof::Refusal("fails", objection->detail);

  Batch batch(tip, leader_, std::move(*own), node().reporter());
  if (takes_others) batch.Gather(lane, leader_.is_direct_);
  const StackedCommit proved =
      StackAt(leader_.git(), UnprovedTarget(node().session(), target()).LastProved(tip.commit));
  if (!batch.Narrow(lane, [&](const StackedCommit& top) { return ProveOnTarget({proved, top}); }))
    return Blame(proved, batch);
  return batch_.emplace(std::move(batch)).proof();
}

std::optional<engine::Proof> MergeQueue::TurnAway() {
  if (leader_.NoteUnrecordedConflicts() || !leader_.progress().conflicts_were_seen)
    return QueueOutcome("conflicting", "a merge has conflicts");
  if (const auto drift = leader_.Drift()) return QueueOutcome(drift->signal, drift->reason);

  if (std::exchange(leader_.at_fault_, {}) != leader_.Head()) return std::nullopt;
  return proof::Refusal("fails", "a batch passed without this work, and failed with it");
}

engine::Proof MergeQueue::ProveOnTarget(const MergedWork& merged) {
  engine::Proof whole =
      proof::Passed(fmt::format("merged into {} as the tree {}, it has no conflict", target(),
                                git::Abbreviated(merged.work.tree)));
  for (const std::string& floor : node().step().floors_on_target) {
    engine::Proof proof = node().CheckOn(floor, merged);
    if (!proof.passes()) return proof;
    if (const auto open = leader_.progress().disclosure.FirstOpenFindingOf(proof))
      return proof::Refusal("not-accepted", open->detail);
    whole.detail += "; " + proof.detail;
    if (floor == proof::kTests) whole.tests = proof.tests;
    if (!whole.command.empty()) continue;
    whole.command = proof.command;
    whole.log = proof.log;
  }
  return whole;
}

engine::Proof MergeQueue::Blame(const StackedCommit& proved, const Batch& batch) {
  if (proved.tree != batch.base().tree) {
    engine::Proof alone = ProveOnTarget({proved, batch.base()});
    if (alone.refuses()) {
      alone.answer = engine::Answer::kEscalate;
      alone.label = stop::kTargetBroken;
      alone.detail = fmt::format(
          "a batch was cut short, and {0} does not pass as that left it: {1}. Push a fix to {0}",
          target(), alone.detail);
      return alone;
    }
  }
  return proof::Refusal("fails", fmt::format("merged into {}, {}", target(), batch.proof().detail));
}

ActionResult MergeQueue::Land() {
  std::optional<Batch> batch;
  if (batch_) batch.emplace(std::move(*batch_));
  batch_.reset();
  if (!batch) return {leader_.WasMerged() ? "" : landing::kRestarted};
  node().workspace().Refresh();  // A person may have edited the worktree during the wait.
  if (auto drift = leader_.Drift()) return *drift;
  if (!leader_.IsClear()) return {"unwatched"};

  Lane::Claim claim(node().session().LaneOf(target()));
  if (!batch->IsWhole(claim)) return {"unproved", "other work has left the batch"};
  if (leader_.TargetTip() != batch->base().commit)
    return {"behind", target() + " moved on while the work was proved on it"};
  const std::string proved_tree = batch->top().tree;
  ActionResult result = leader_.Land(*batch);
  if (!result.signal.empty()) return result;
  result.reason = leader_.LandingText();
  if (batch->size() > 1) result.reason += fmt::format(", in a batch of {}", batch->size());
  leader_.landed_at_ = leader_.TargetTip();
  if (leader_.git().TreeOf(leader_.landed_at_) == proved_tree) {
    UnprovedTarget(node().session(), target()).End();
  } else if (!leader_.is_direct_) {
    result.reason += fmt::format(
        "; {} is not as it was proved, so it is proved again before more lands", target());
  }
  batch->Arrive(claim, leader_.landed_at_);
  return result;
}

}  // namespace bottega
