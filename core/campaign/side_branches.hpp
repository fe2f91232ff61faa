#pragma once

#include "core/campaign/board.hpp"

namespace bottega::campaign {

/// Opens or refreshes one pull request to the trunk for each branch on which lone tasks have newly
/// landed. It leaves out a campaign's own branch, and one whose pull request a person has closed.
void ProposeSideBranches(Board& board);

}  // namespace bottega::campaign
