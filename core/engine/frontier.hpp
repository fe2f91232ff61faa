// Which of a tree's nodes start next. Like the engine, it reads no clock.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace bottega::engine {

/// A node whose dependencies are met.
struct Candidate {
  std::string id;
  bool is_running = false;
  std::int64_t not_before = 0;  ///< Epoch seconds.
  std::string lane;             ///< The one that it needs, if any. A lane holds one node.
  bool holds_lane = false;
  bool has_begun = true;  ///< It has had a turn in this run, so it may hold a worktree.
};

/// Of `candidates`, which come oldest first, those that start now so that at most `width` run. A
/// lane's holder goes first, since others wait for it. None begins while twice `width` wait for a
/// lane, or many wait for anything: each of those holds a worktree and a lock.
std::vector<std::string> Frontier(const std::vector<Candidate>& candidates, int width,
                                  std::int64_t now);

}  // namespace bottega::engine
