// Lets a watching run skip the turns of a node that waits for a person. A turn opens the worktree,
// which is slow in a large repository; checking the pull request for changes is usually enough.
#pragma once

#include "core/campaign/board.hpp"

namespace bottega::campaign {

/// Safe to use from several threads.
class IdlePulls {
 public:
  explicit IdlePulls(Board& board) : board_(board) {}

  /// Whether the node and its pull request are unchanged since just before a recent turn. After a
  /// false result, the caller is assumed to give the node a turn.
  bool ShowNothingNew(const Entry& entry, const Status& status);

 private:
  struct PullDigest {
    std::string seen;
    EpochSeconds time = 0;
  };

  Board& board_;
  std::mutex mutex_;
  std::map<std::string, PullDigest> before_turn_;
};

}  // namespace bottega::campaign
