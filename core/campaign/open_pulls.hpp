// Holds a campaign to `--max-open`.
#pragma once

#include <functional>

#include "core/campaign/board.hpp"

namespace bottega::campaign {

/// Counts the pull requests that wait for a person, or will.
class OpenPulls {
 public:
  OpenPulls(Board& board, std::optional<int> most);

  /// How many more may come, beside those of the nodes that are at work.
  int RoomIn(const Forest& forest, const std::function<bool(const std::string&)>& is_at_work) const;
  /// Never, when there is no limit.
  bool WillAddOne(const Forest& forest, const Entry& entry) const;

 private:
  bool IsMergedByPerson(const Forest& forest, const Entry& entry) const;

  Board& board_;
  std::optional<int> most_;
  Strings trunks_;
};

}  // namespace bottega::campaign
