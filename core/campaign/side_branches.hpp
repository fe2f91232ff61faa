#pragma once

#include "core/campaign/board.hpp"

namespace bottega::campaign {

/// Opens or updates a pull request to the trunk for each branch on which single tasks have newly
/// landed. Skips a campaign's own branch, and a branch whose pull request a person has closed.
void ProposeSideBranches(Board& board);

}  // namespace bottega::campaign
