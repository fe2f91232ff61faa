// Landed work keeps one ref, so that a long campaign does not slow every git command down.
#pragma once

#include "core/git/repository.hpp"

namespace bottega {

/// Below a node's refs. The parents of its commit are all the node's snapshots.
inline constexpr const char* kFoldedRef = "landed";

/// `tip` is the branch that landed. What was set aside under saved/ keeps its own refs.
void FoldSnapshots(const git::Repository& repository, const std::string& refs,
                   const std::string& tip);

}  // namespace bottega
