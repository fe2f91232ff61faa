// Work that is merged in order, proved once, and landed together.
#pragma once

#include <functional>

#include "core/node/lane.hpp"
#include "core/system/reporter.hpp"

namespace bottega {

/// Bisects for how many of `count` stacked commits may land: those before the first that fails.
/// `passes(n)` checks the lowest n, and is first called with `count`.
std::size_t CountPassing(std::size_t count, const std::function<bool(std::size_t)>& passes);

/// The first member is the leader. Touch the others only under a Lane::Claim that includes them.
class Batch {
 public:
  using Prove = std::function<engine::Proof(const StackedCommit&)>;

  /// `base` is the target's tip, and `own` is the leader's work stacked on `base`.
  Batch(StackedCommit base, QueuedWork& leader, StackedCommit own, Reporter& reporter);

  /// Adds each waiting member that can join.
  void Gather(Lane& lane, bool is_direct);
  /// Keeps the members that pass together. False when the leader itself is at fault.
  bool Narrow(Lane& lane, const Prove& prove);
  /// Whether all members are still ready. If not, what was checked is no longer what would land.
  bool IsWhole(const Lane::Claim& claim);

  /// Delivers the members in order. If one fails, drops it and the rest, and returns false. Throws
  /// if the leader fails.
  bool Deliver();
  /// Makes each member land alone, outside any batch.
  void Disband();
  /// Tells the other members that they have landed at `tip`, and releases them from the lane.
  void Arrive(Lane::Claim& claim, const std::string& tip);

  std::size_t size() const { return members_.size(); }
  const StackedCommit& base() const { return base_; }
  const StackedCommit& top() const { return members_.back().stacked; }
  /// The result of checking all the members together, or the leader's failure.
  const engine::Proof& proof() const { return proof_; }

 private:
  struct Member {
    QueuedWork* queued = nullptr;
    StackedCommit stacked;
  };

  /// Runs `act` for a member. An error ejects that member instead of failing the leader.
  bool Succeeds(QueuedWork& queued, const std::function<void()>& act);

  /// Ends the batch at the first member that fixes a known failure of the target, since a later
  /// member may have brought that failure back. Returns whether the batch got shorter.
  bool EndAtMender();

  StackedCommit base_;
  std::vector<Member> members_;
  engine::Proof proof_;
  Reporter& reporter_;
};

}  // namespace bottega
