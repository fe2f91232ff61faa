#pragma once

#include "core/campaign/board.hpp"

namespace bottega::campaign {

/// Runs the subtree of the id `typed` (all nodes if empty) until no node can advance. Returns the
/// tracker's id for it. An error in one node parks only that node.
std::string DriveCampaigns(Board& board, const std::string& typed);

}  // namespace bottega::campaign
