// Work that is merged in order, proved once, and landed together.
#pragma once

#include <functional>

#include "core/node/lane.hpp"
#include "core/system/reporter.hpp"

namespace bottega {

/// How many of `count` layers may land: those before the first that is found at fault. `passes(n)`
/// proves the lowest n. It is asked about all of them first, and then about halves.
std::size_t CountPassing(std::size_t count, const std::function<bool(std::size_t)>& passes);

/// The lane's holder is its first member. Each of the others is touched only under a claim that
/// holds it.
class Batch {
 public:
  using Prove = std::function<engine::Proof(const Layer&)>;

  /// `base` is the target's tip, and `own` the holder's work on that.
  Batch(Layer base, Rider& holder, Layer own, Reporter& reporter);

  /// Adds each waiting rider that can join.
  void Gather(Lane& lane, bool is_direct);
  /// Keeps the members that pass together. False when the holder itself is at fault.
  bool Narrow(Lane& lane, const Prove& prove);
  /// False when a rider has dropped out, so that what was proved is no longer what would land.
  bool IsWhole(const Lane::Claim& claim);

  /// False when a rider has dropped out.
  bool RecordPush();
  /// Merges the pull requests in order, and drops the members from the first that fails. Throws if
  /// that is the holder's.
  void MergePulls();
  /// Has each member land by itself.
  void Disband();
  /// Sends the riders on their way.
  void Arrive(Lane::Claim& claim, const std::string& tip);

  std::size_t size() const { return members_.size(); }
  const Layer& base() const { return base_; }
  const Layer& top() const { return members_.back().layer; }
  /// Of all the members, or why the holder is at fault.
  const engine::Proof& proof() const { return proof_; }

 private:
  struct Member {
    Rider* rider = nullptr;
    Layer layer;
  };

  /// A rider's trouble must not become the holder's: it meets that again in its own turn.
  bool Succeeds(Rider& rider, const std::function<void()>& act);

  /// A failure that is known on the target may be one that a member has mended, and a later one
  /// has brought back. Such a member ends the batch. Says whether that made it shorter.
  bool EndAtMender();

  Layer base_;
  std::vector<Member> members_;
  engine::Proof proof_;
  Reporter& reporter_;
};

}  // namespace bottega
