// Delivery's implementation of QueuedWork: what a batch's leader calls on each member.

#include "core/git/commits.hpp"
#include "core/landing/delivery.hpp"

namespace bottega {

std::optional<StackedCommit> Delivery::Join(const StackedCommit& below, bool is_direct) {
  const engine::Position& position = node_.position();
  const bool is_queued = position.step == StepNamed(landing::kQueueStep) && position.floors.empty();
  if (is_direct_ != is_direct || !is_queued || alone_ == Head() || at_fault_ == Head())
    return std::nullopt;
  if (!progress().conflicts_were_seen || IsHeldBack()) return std::nullopt;
  // Only the lane's leader deals with a force-push, of the target or of a trunk that it merges in.
  if (!rules_.shipment().second_parent.empty() || LookAtRemote().IsBaseRewritten(LastFetchedTip()))
    return std::nullopt;
  std::optional<StackedCommit> own = MayJoin(below) ? StackOn(below) : std::nullopt;
  return own && !ObjectionTo({below, *own}) ? own : std::nullopt;
}

bool Delivery::IsHeldBack() {
  return Drift() || rules_.shipment().is_withdrawn || node_.IsWantedByPerson();
}

std::optional<StackedCommit> Delivery::StackOn(const StackedCommit& below) {
  const std::string head = Head();
  const bool holds_it = git().IsAncestor(below.commit, head);
  const std::optional<std::string> tree =
      holds_it ? git().TreeOf(head) : git::MergedTree(node_.workspace().git(), below.commit, head);
  if (!tree) return std::nullopt;
  return StackedCommit{CommitOn(below, *tree), *tree, head,
                       below.request + "\n\n" + rules_.shipment().request,
                       progress().disclosure.known_failures};
}

std::optional<engine::Proof> Delivery::ObjectionTo(const MergedWork& merged) {
  for (const std::string& floor : rules_.own_floors) {
    if (engine::Proof proof = node_.CheckOn(floor, merged); !proof.passes()) return proof;
  }
  return std::nullopt;
}

bool Delivery::IsStillReady(const StackedCommit& own) {
  node_.workspace().Refresh();  // A person may have edited the worktree during the wait.
  return own.head == Head() && !IsHeldBack() && IsClear();
}

void Delivery::Arrive(engine::Proof proof, const std::string& tip) {
  landed_at_ = tip;
  proof.floor = landing::kBatchFloor;
  proof.subject = node_.Subject();
  node_.Record(proof);
  node_.reporter().Progress(LandingText() + ", in a batch");
  node_.Record(engine::Entered{.step = StepNamed(landing::kLandedStep), .passed = proof.subject});
}

void Delivery::Eject(Ejection ejection) {
  (ejection == Ejection::kAtFault ? at_fault_ : alone_) = Head();
}

}  // namespace bottega
