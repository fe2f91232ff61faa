// What the leader of a lane does: it proves a batch on the target, and lands it.
#pragma once

#include "core/landing/batch.hpp"
#include "core/node/node.hpp"

namespace bottega {

class Delivery;

/// The merge queue as seen by the work at its head, the leader.
class MergeQueue {
 public:
  explicit MergeQueue(Delivery& leader) : leader_(leader) {}

  /// The floor "batch": gathers the waiting work, and keeps what passes together on the target.
  engine::Proof Prove();
  /// Lands the batch that Prove kept, unless anything has changed since.
  ActionResult Land();

 private:
  /// The check's result if the leader has conflicts, has changed, or made an earlier batch fail.
  std::optional<engine::Proof> TurnAway();
  engine::Proof ProveOnTarget(const MergedWork& merged);
  engine::Proof Blame(const StackedCommit& proved, const Batch& batch);
  Node& node() const;
  const std::string& target() const { return node().BaseBranch(); }

  Delivery& leader_;
  std::optional<Batch> batch_;  ///< Set by Prove, and consumed by Land.
};

/// An outcome of the floor "batch" for which the route has an edge.
inline engine::Proof QueueOutcome(const std::string& label, const std::string& detail) {
  return proof::Passed(detail, label);
}

}  // namespace bottega
