#pragma once

#include "git.hpp"

namespace bottega::local {

/// Makes the commits that land `pull` on the commit `base`, and gives the last. Moves no branch.
/// BOTTEGA_CONFLICT when that cannot be done.
std::string MakeLanding(const Git& git, const sdk::Pull& pull, const std::string& base,
                        const sdk::MergePull& request);

}  // namespace bottega::local
