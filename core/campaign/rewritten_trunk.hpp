// A campaign's target or side branch belongs to a person, so bottega cannot move it when the trunk
// is rewritten. It can only refuse to carry the removed commits back.
#pragma once

#include "core/campaign/board.hpp"

namespace bottega::campaign {

/// Notes in a root's record where its target, now at `tip`, left the trunk as last fetched.
void NoteTrunkCommit(const Board& board, Record& record, const std::string& tip);

/// Throws if `branch`, which is at `tip`, holds commits that the trunk has lost. `entries` are
/// nodes whose work is for that branch.
void RequireNoRemovedTrunk(const Board& board, const std::vector<Entry>& entries,
                           const std::string& branch, const std::string& tip,
                           const std::string& trunk_tip);

/// The same before a push of a leaf's work, which may also be to merge a commit of the trunk.
void RequireNoRemovedTrunk(const Board& board, const Entry& leaf, const std::string& target);

}  // namespace bottega::campaign
