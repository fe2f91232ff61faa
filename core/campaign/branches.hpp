// A node's branch. The tracker has its name on the remote. Whether a local branch is the node's,
// only this clone can know, so it keeps a claim: one with the same name may be the user's.
#pragma once

#include "core/campaign/board.hpp"

namespace bottega::campaign {

/// Empty until the node has been cut from its target.
std::string RemoteBranchOf(const Entry& entry);

/// The local branch that bottega made for the node, or is about to. Empty if none.
std::string ClaimedBranch(const git::Repository& repository, const std::string& id);

bool IsClaimedByOpenNode(const Board& board, const std::string& branch);

/// As ClaimedBranch, after taking a free name if there is none. It also names the branch on the
/// remote.
std::string ClaimBranch(const Board& board, Entry& entry, const Settings& settings);

/// Once that branch is deleted.
void ReleaseBranch(const Board& board, const Entry& entry);

}  // namespace bottega::campaign
