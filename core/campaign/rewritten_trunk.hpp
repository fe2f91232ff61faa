// A campaign's target or side branch belongs to a person, so bottega cannot move it when the trunk
// is rewritten. It can only refuse to carry the removed commits back.
#pragma once

#include "core/campaign/board.hpp"

namespace bottega::campaign {

/// Stores in a root's record the merge base of its target, now at `tip`, and the fetched trunk.
void NoteTrunkCommit(const Board& board, Bookkeeping& record, const std::string& tip);

/// Throws if `branch`, which is at `tip`, holds commits that the trunk has lost. `entries` are
/// nodes whose work is for that branch.
void RequireNoRemovedTrunk(const Board& board, const std::vector<Entry>& entries,
                           const std::string& branch, const std::string& tip,
                           const std::string& trunk_tip);

/// As above, before a leaf pushes. Also throws if the leaf merges in a commit that the trunk lost.
void RequireNoRemovedTrunk(const Board& board, const Entry& leaf, const std::string& target);

}  // namespace bottega::campaign
