// A turn opens the node's worktree, which costs more the larger the repository is. A node that
// waits for a person, on a run that watches, mostly needs only a glance at its pull request.
#pragma once

#include "core/campaign/board.hpp"

namespace bottega::campaign {

/// Several threads may use it at once.
class IdlePulls {
 public:
  explicit IdlePulls(Board& board) : board_(board) {}

  /// Whether the node and its pull request are as they were before a recent turn. If not, it is
  /// taken to get one now.
  bool ShowNothingNew(const Entry& entry, const Status& status);

 private:
  struct Glance {
    std::string seen;
    EpochSeconds time = 0;
  };

  Board& board_;
  std::mutex mutex_;
  std::map<std::string, Glance> before_turn_;
};

}  // namespace bottega::campaign
