// What the holder of a lane does: it proves a batch on the target, and lands it.
#include <fmt/core.h>

#include "core/git/base.hpp"
#include "core/landing/lander.hpp"
#include "core/landing/push.hpp"
#include "core/landing/unproved_target.hpp"
#include "core/system/interrupt.hpp"

namespace bottega {
namespace {

/// An outcome for which the route has an edge.
engine::Proof Outcome(const std::string& label, const std::string& detail) {
  return proof::Passed(detail, label);
}

Layer LayerAt(const git::Git& git, const std::string& commit) {
  return {commit, git.TreeOf(commit)};
}

std::string WithOthers(const Batch& batch) {
  return batch.size() == 1 ? "" : fmt::format(", in a batch of {}", batch.size());
}

}  // namespace

engine::Proof Lander::CheckBatch() {
  batch_.reset();
  if (auto outcome = TurnAway()) return *outcome;
  const bool is_direct = delivery_().is_direct;
  bool needs_latest_base = false;
  if (!is_direct) {
    const sdk::Pull pull = forge().GetPull(progress().pull->number);
    if (const auto fate = FateOf(pull, target()))
      return {.answer = fate->answer, .label = fate->label, .detail = fate->detail};
    // A pass from an earlier run is stale: someone may have objected since.
    if (!may_merge() || cleared_ != Head())
      return Outcome("unwatched", pull.url + " needs another look");
    needs_latest_base = pull.needs_latest_base;
  }
  Lane& lane = node_.run().LaneOf(target());
  const bool takes_riders = !needs_latest_base && alone_ != Head();
  if (takes_riders && node_.policy().jobs > 1) lane.AwaitLull();
  const Layer tip = LayerAt(git(), TargetTip());
  if (!delivery_().second_parent.empty()) delivery_().follow_trunk();
  if (LookAtRemote().IsBaseRewritten(tip.commit))
    return Outcome("conflicting", target() + " was rewritten");
  if (needs_latest_base && !git().IsAncestor(tip.commit, Head())) {
    node_.HoldLaneAt(StepNamed(landing::kUpdateStep));  // Or others would outdate it again.
    return Outcome("behind", target() + " has moved on, and a rule wants it merged in first");
  }
  std::optional<Layer> own = LayerOn(tip);
  if (!own) return Outcome("conflicting", "it conflicts with what has landed on " + target());
  if (const auto objection = ObjectionTo({tip, *own}))
    return proof::Refusal("fails", objection->detail);

  Batch batch(tip, *this, std::move(*own), node_.reporter());
  if (takes_riders) batch.Gather(lane, is_direct);
  const Layer proved = LayerAt(git(), UnprovedTarget(node_.run(), target()).LastProved(tip.commit));
  if (!batch.Narrow(lane, [&](const Layer& top) { return ProveOnTarget({proved, top}); }))
    return Blame(proved, batch);
  return batch_.emplace(std::move(batch)).proof();
}

std::optional<engine::Proof> Lander::TurnAway() {
  if (NoteUnrecordedConflicts() || !progress().conflicts_were_seen)
    return Outcome("conflicting", "a merge has conflicts");
  if (const auto drift = Drift()) return Outcome(drift->signal, drift->reason);
  if (delivery_().is_direct && WasMerged()) return Outcome("merged", "it is on " + target());
  if (std::exchange(at_fault_, {}) != Head()) return std::nullopt;
  return proof::Refusal("fails", "a batch passed without this work, and failed with it");
}

engine::Proof Lander::ProveOnTarget(const Prospect& prospect) {
  engine::Proof whole =
      proof::Passed(fmt::format("merged into {} as the tree {}, it has no conflict", target(),
                                git::Abbreviated(prospect.work.tree)));
  for (const std::string& floor : node_.route().Find(StepNamed(landing::kCatchUpStep))->floors) {
    if (floor == proof::kConflicts || floor == proof::kFindings ||
        Has(delivery_().own_floors, floor))
      continue;
    engine::Proof proof = node_.CheckOn(floor, prospect);
    if (!proof.passes()) return proof;
    if (const auto open = progress().disclosure.FirstOpenFindingOf(proof))
      return proof::Refusal("not-accepted", open->detail);
    whole.detail += "; " + proof.detail;
    if (floor == proof::kTests) whole.tests = proof.tests;
    if (!whole.command.empty()) continue;
    whole.command = proof.command;
    whole.log = proof.log;
  }
  return whole;
}

engine::Proof Lander::Blame(const Layer& proved, const Batch& batch) {
  if (proved.tree != batch.base().tree) {
    engine::Proof alone = ProveOnTarget({proved, batch.base()});
    if (alone.refuses()) {
      alone.answer = engine::Answer::kEscalate;
      alone.label = landing::kTargetBroken;
      alone.detail = fmt::format(
          "a batch was cut short, and {0} does not pass as that left it: {1}. Push a fix to {0}",
          target(), alone.detail);
      return alone;
    }
  }
  return proof::Refusal("fails", fmt::format("merged into {}, {}", target(), batch.proof().detail));
}

ActionResult Lander::Land() {
  std::optional<Batch> batch;
  if (batch_) batch.emplace(std::move(*batch_));
  batch_.reset();
  if (!batch) return {WasMerged() ? "" : "unproved"};
  node_.workspace().Refresh();  // A person may have edited it while it waited.
  if (auto drift = Drift()) return *drift;
  const bool is_direct = delivery_().is_direct;
  if (is_direct && git::IsTrunk(delivery_().trunks, target()))
    throw Refused("bottega never pushes onto " + target(), "deliver by pull request");
  if (!is_direct && !LooksClear()) return {"unwatched"};

  Lane::Claim claim(node_.run().LaneOf(target()));
  if (!batch->IsWhole(claim)) return {"unproved", "other work has left the batch"};
  if (TargetTip() != batch->base().commit)
    return {"behind", target() + " moved on while the work was proved on it"};
  const std::string proved_tree = batch->top().tree;
  ActionResult result = is_direct ? PushBatch(*batch) : MergeBatch(*batch);
  if (!result.signal.empty()) return result;
  landed_at_ = TargetTip();
  if (git().TreeOf(landed_at_) == proved_tree) {
    UnprovedTarget(node_.run(), target()).End();
  } else if (!is_direct) {
    result.reason += fmt::format(
        "; {} is not as it was proved, so it is proved again before more lands", target());
  }
  batch->Arrive(claim, landed_at_);
  return result;
}

ActionResult Lander::PushBatch(Batch& batch) {
  // First, so that a later run knows which commits to look for.
  if (!batch.RecordPush()) return {"unproved", "other work has left the batch"};
  const Outgoing outgoing{forge().base_remote(), target(), batch.top().commit, batch.base().commit};
  try {
    if (!PushWork(node_.run(), node_.workspace().git(), outgoing))
      return {"behind", target() + " moved on while the work was proved on it"};
  } catch (const Error& error) {
    if (batch.size() == 1 || Interrupted()) throw;
    batch.Disband();  // A hook may object to only one of them.
    return {"unproved", error.what()};
  }
  return {.reason = fmt::format("pushed {} onto {}{}", git::Abbreviated(progress().push->commit),
                                target(), WithOthers(batch))};
}

ActionResult Lander::MergeBatch(Batch& batch) {
  const UnprovedTarget unproved(node_.run(), target());
  const bool was_proved = unproved.LastProved(batch.base().commit) == batch.base().commit;
  unproved.Begin(batch.base().commit);
  try {
    batch.MergePulls();
  } catch (const PluginError& error) {
    if (error.status() != BOTTEGA_CONFLICT) throw;
    if (was_proved) unproved.End();  // Nothing was merged.
    return {"refused", error.what()};
  }
  return {.reason = fmt::format("merged {} into {}{}", progress().pull->url, target(),
                                WithOthers(batch))};
}

}  // namespace bottega
