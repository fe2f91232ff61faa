// Gives nodes their turns: several at once, oldest first, one at a time in each lane.
#pragma once

#include "core/node/run.hpp"

namespace bottega {

/// How a node's turn ended. A turn holds at most one dispatch, so no node keeps a job for long.
struct TurnEnd {
  bool goes_on = false;  ///< If not, it is finished, is parked or waits for a person.
  EpochSeconds not_before = 0;
  std::string lane;  ///< The one that it needs next, if any.
  bool is_at_gate = false;
  /// If a person stops this, the node gets its next turn at once, to end its work.
  std::weak_ptr<const Presence> presence;
  Rider* rider = nullptr;  ///< For the holder of that lane, until the node's next turn.
};

class NodeSet {
 public:
  virtual ~NodeSet() = default;

  /// The nodes that want a turn or are having one, oldest first.
  virtual Strings Due() = 0;
  /// Runs on a thread of its own, beside other turns and Due. `lane` is the one that it holds.
  virtual TurnEnd TakeTurn(const std::string& id, const std::string& lane) = 0;
};

/// Returns when no node is due, or the run was halted. Only this sleeps, and only on the context's
/// clock. After an error or an interrupt it lets the turns under way end, and then throws.
void Schedule(NodeSet& nodes, Run& run);

}  // namespace bottega
