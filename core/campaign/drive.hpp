#pragma once

#include "core/campaign/board.hpp"

namespace bottega::campaign {

struct DriveOptions {
  std::string id;  ///< Of the subtree to work on, as typed. Empty: all managed nodes.
  bool watches = false;
  std::optional<int> max_open;
};

/// Passes over the nodes until none can move, and gives the id of the subtree. Whatever goes wrong
/// for one node parks that node.
std::string DriveCampaigns(Board& board, const DriveOptions& options);

}  // namespace bottega::campaign
