// `bottega prune`, for the nodes of campaigns.
#pragma once

#include "core/git/repository.hpp"

namespace bottega::campaign {

/// Deletes the snapshots of each node that has landed. Gives their names.
Strings Prune(const git::Repository& repository);

}  // namespace bottega::campaign
