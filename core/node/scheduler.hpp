// Gives nodes their turns: several at once, oldest first, one at a time in each lane.
#pragma once

#include <climits>

#include "core/node/session.hpp"

namespace bottega {

/// How a node's turn ended. A turn dispatches agents at most once, so no node keeps a job long.
struct TurnEnd {
  bool goes_on = false;  ///< False if the node is finished, is parked or waits for a person.
  EpochSeconds not_before = 0;
  std::string lane;  ///< The lane that the node needs next, if any.
  bool is_at_gate = false;
  /// If a person stops this work, the node gets its next turn at once, to park itself.
  std::weak_ptr<const ActiveWork> active;
  QueuedWork* queued = nullptr;  ///< The lane's leader may use this until the node's next turn.
};

/// What polling under --watch has found so far.
struct PollResult {
  int changes = 0;  ///< Grows with each change. While it stays the same, polls get rarer.
  int open_pulls = 0;
  int fewest_looks = 1;   ///< Poll no faster than after this many polls that found nothing.
  std::string idle_text;  ///< What the session waits for. Empty while nodes are at work.
};

class NodeSet {
 public:
  virtual ~NodeSet() = default;

  /// The nodes that want a turn or are having one, oldest first.
  virtual Strings Due() = 0;
  /// Runs on its own thread, concurrently with other turns and Due. The node holds `lane`.
  virtual TurnEnd TakeTurn(const std::string& id, const std::string& lane) = 0;
  /// Parks the node after an error in its turn, on the same thread. False ends the session instead.
  virtual bool Park(const std::string& /*id*/, const std::exception& /*error*/) { return false; }

  // Used only if Policy::watches is set.
  /// Whether anything could still change, as of the last call of Due.
  virtual bool IsWorthPolling() { return false; }
  /// Looks for outside changes. Scheduled like a node's turn.
  virtual PollResult Poll() { return {}; }
};

/// Limits the work that may start, by `--jobs` and `--max-open`.
class Intake {
 public:
  /// `open_pulls` includes the pull requests that running nodes are going to open.
  Intake(const Policy& policy, int free_jobs, int open_pulls)
      : free_jobs_(free_jobs), room_(policy.max_open.value_or(INT_MAX) - open_pulls) {}

  bool is_full() const { return free_jobs_ <= 0; }
  bool HasRoomForPull() const { return room_ > 0; }
  /// Whether one more node may begin. If so, it is counted.
  bool Admit(bool adds_pull);

 private:
  int free_jobs_;
  int room_;
};

/// The stop for an error in a node's turn, with secrets masked.
engine::Stop StopForError(const Session& session, const std::exception& exception);

/// Gives turns until no node is due or the session is halted. All sleeping happens here, on the
/// context's clock. After an error or an interrupt, lets running turns end and then throws.
void Schedule(NodeSet& nodes, Session& session);
/// Schedule for a single node, until a turn ends with `goes_on` false.
void ScheduleAlone(std::function<TurnEnd(const std::string& lane)> take_turn, Session& session);

/// Seconds to wait after `looks` polls that found nothing new. The longest wait grows with the
/// number of pull requests `watched`, so that together they cost about as much as one.
EpochSeconds PollDelay(int looks, int watched);

}  // namespace bottega
