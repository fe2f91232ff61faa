// Work in a merge queue, which the queue's leader may land along with its own.
#pragma once

#include "core/engine/history.hpp"

namespace bottega {

/// The target branch with one piece of work merged in, on top of all the work queued before it.
struct StackedCommit {
  std::string commit;
  std::string tree;
  std::string head;                         ///< The last commit of this piece of work.
  std::string request;                      ///< The requests of all the work so far.
  std::vector<std::string> known_failures;  ///< Seen by this piece's own checks.
};

enum class Ejection {
  kAtFault,  ///< The combined work passed without this piece, and failed with it.
  kAlone,    ///< This piece held the others up, so it lands by itself.
};

/// The leader calls these methods on its own thread, while the queued node has no turn.
class QueuedWork {
 public:
  virtual ~QueuedWork() = default;

  /// Stacks this work on top of `below`. Nothing if it conflicts, or cannot land just now.
  virtual std::optional<StackedCommit> Join(const StackedCommit& below, bool is_direct) = 0;
  /// Whether the work may still land, as it could when Join was called.
  virtual bool IsStillReady(const StackedCommit& own) = 0;
  /// Merges the pull request, or records the commit to be pushed. Throws if the forge refuses.
  virtual void Deliver(const StackedCommit& own) = 0;
  /// Tells the node that its work is on the target, which is now at `tip`.
  virtual void Arrive(engine::Proof proof, const std::string& tip) = 0;
  virtual void Eject(Ejection ejection) = 0;
};

}  // namespace bottega
