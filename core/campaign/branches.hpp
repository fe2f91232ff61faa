// A node's branch. The tracker stores its remote name. This clone also records which local branch
// is the node's (its claim), because a branch with the same name may be the user's.
#pragma once

#include "core/campaign/board.hpp"

namespace bottega::campaign {

/// The node's branch name on the remote. Empty until the branch has been created.
std::string RemoteBranchOf(const Entry& entry);

/// The local branch that bottega made for the node, or is about to. Empty if none.
std::string ClaimedBranch(const git::Repository& repository, const std::string& id);

bool IsClaimedByOpenNode(const Board& board, const std::string& branch);

/// As ClaimedBranch, but claims a free name if needed, and records a remote name if there is none.
std::string ClaimBranch(const Board& board, LockedEntry& entry, const Settings& settings);

/// Drops the node's claim. Call this after deleting the local branch.
void ReleaseBranch(const Board& board, const Entry& entry);

}  // namespace bottega::campaign
