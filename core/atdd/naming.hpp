#pragma once

#include "core/git/repository.hpp"
#include "core/host/context.hpp"

namespace bottega::atdd {

/// A name for a story that was told without one, from what its teller wants. The same text gets the
/// same name again, so that the command can be run twice.
std::string ProposeName(Context& context, const git::Repository& repository,
                        const std::string& story, const std::string& issue);

}  // namespace bottega::atdd
