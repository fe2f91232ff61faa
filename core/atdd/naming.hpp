#pragma once

#include "core/git/repository.hpp"
#include "core/host/context.hpp"

namespace bottega::atdd {

/// Derives a name for a story that was given none. The same text gets the same name again, so that
/// the command can be run twice.
std::string ProposeName(Context& context, const git::Repository& repository,
                        const std::string& story, const std::string& issue);

}  // namespace bottega::atdd
