// Enforces `--max-open` for campaigns.
#pragma once

#include <functional>

#include "core/campaign/board.hpp"

namespace bottega::campaign {

/// Counts the pull requests that wait for a person, or will.
class OpenPulls {
 public:
  explicit OpenPulls(Board& board);

  /// Includes the pull requests that running nodes will open. 0 when there is no limit.
  int CountIn(const Forest& forest,
              const std::function<bool(const std::string&)>& is_at_work) const;
  /// Whether running `entry` would open a pull request that counts. False when there is no limit.
  bool WillAddOne(const Forest& forest, const Entry& entry) const;

 private:
  bool IsMergedByPerson(const Forest& forest, const Entry& entry) const;

  Board& board_;
  std::optional<int> most_;
  Strings trunks_;
};

}  // namespace bottega::campaign
