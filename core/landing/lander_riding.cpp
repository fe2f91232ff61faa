// What a batch asks of each of its members.
#include <fmt/core.h>

#include "core/git/commits.hpp"
#include "core/landing/lander.hpp"

namespace bottega {

std::optional<Layer> Lander::Join(const Layer& below, bool is_direct) {
  if (delivery_().is_direct != is_direct || !MayRide(below)) return std::nullopt;
  std::optional<Layer> own = LayerOn(below);
  return own && !ObjectionTo({below, *own}) ? own : std::nullopt;
}

bool Lander::MayRide(const Layer& below) {
  const engine::Position& position = node_.position();
  const bool is_queued = position.step == StepNamed(landing::kQueueStep) && position.floors.empty();
  if (!is_queued || alone_ == Head() || at_fault_ == Head()) return false;
  if (!progress().conflicts_were_seen || Drift() || node_.IsWantedByPerson()) return false;
  // Only the lane's holder deals with a force-push, of the target or of a trunk that it merges in.
  if (!delivery_().second_parent.empty() || LookAtRemote().IsBaseRewritten(LastFetchedTip()))
    return false;
  if (delivery_().is_direct)
    return !progress().push || !git().IsAncestor(progress().push->commit, below.commit);
  if (!may_merge() || cleared_ != Head()) return false;
  const sdk::Pull pull = forge().GetPull(progress().pull->number);
  return !FateOf(pull, target()) && pull.head_commit == Head() && !pull.needs_latest_base;
}

std::optional<Layer> Lander::LayerOn(const Layer& below) {
  const std::string head = Head();
  const bool holds_it = git().IsAncestor(below.commit, head);
  const std::optional<std::string> tree =
      holds_it ? git().TreeOf(head) : git::MergedTree(node_.workspace().git(), below.commit, head);
  if (!tree) return std::nullopt;
  Layer own{head, *tree, head, below.request + "\n\n" + node_.Request(),
            progress().disclosure.known_failures};
  if (delivery_().is_direct) {
    own.commit = DirectCommit(below, *tree);
  } else if (!holds_it) {
    own.commit = git::SnapshotCommit(git(), *tree, {below.commit}, "The batch under test");
  }
  return own;
}

std::string Lander::DirectCommit(const Layer& below, const std::string& tree) {
  Strings parents{below.commit};
  const std::string merged = delivery_().second_parent;
  if (!merged.empty() && git().IsAncestor(merged, Head()) &&
      !git().IsAncestor(merged, below.commit))
    parents.push_back(merged);
  const bool adds_nothing = tree == below.tree && parents.size() == 1;
  return adds_nothing ? below.commit : git::CommitTree(git(), tree, parents, CommitMessage());
}

std::optional<engine::Proof> Lander::ObjectionTo(const Prospect& prospect) {
  for (const std::string& floor : delivery_().own_floors) {
    if (engine::Proof proof = node_.CheckOn(floor, prospect); !proof.passes()) return proof;
  }
  return std::nullopt;
}

bool Lander::IsStillReady(const Layer& own) {
  node_.workspace().Refresh();  // A person may have edited it while it waited.
  if (own.head != Head() || Drift() || node_.IsWantedByPerson()) return false;
  return delivery_().is_direct || LooksClear();
}

bool Lander::LooksClear() {
  node_.RefreshPolicy();
  if (!may_merge() || cleared_ != Head()) return false;
  if (watch_) watch_->Prolong(node_.context().clock.Now());
  // A forge works out anew whether it conflicts whenever the target moves. Git has just done that.
  const Reading reading = ReadPull();
  if (reading.label == "passed" || reading.label == kMergeabilityUnknown) return true;
  cleared_.clear();
  return false;
}

void Lander::RecordPush(const Layer& own) {
  node_.Store(Pushed{own.commit, node_.workspace().Current().tree});
}

void Lander::MergePull() {
  const std::int64_t number = progress().pull->number;
  const std::string message = git::SignedOff(git(), CommitMessage());
  forge().Merge({.number = number}, {.expected_head = Head(),
                                     .expected_base = target(),
                                     .method = MergeMethodOn(forge().Describe(), delivery_().rules),
                                     .title = fmt::format("{} (#{})", delivery_().title, number),
                                     .message = message.substr(message.find("\n\n") + 2)});
}

void Lander::Arrive(engine::Proof proof, const std::string& tip) {
  landed_at_ = tip;
  proof.floor = landing::kBatchFloor;
  proof.subject = node_.Subject();
  node_.Record(proof);
  node_.reporter().Progress(
      delivery_().is_direct
          ? fmt::format("pushed {} onto {}, in a batch", git::Abbreviated(progress().push->commit),
                        target())
          : fmt::format("merged {} into {}, in a batch", progress().pull->url, target()));
  node_.Record(engine::Entered{.step = StepNamed(landing::kLandedStep), .passed = proof.subject});
}

void Lander::StayBehind(Parting parting) {
  (parting == Parting::kAtFault ? at_fault_ : alone_) = Head();
}

}  // namespace bottega
