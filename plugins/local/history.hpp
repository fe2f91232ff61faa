// What the remote's history says about a pull request.
#pragma once

#include "git.hpp"

namespace bottega::local {

/// The commit on `base`'s first-parent line that brought `head` itself in; empty if none did.
std::string FindMerge(const Git& git, const std::string& head, const std::string& base);

/// The commit on that line that completed a squash or a rebase of `head`; empty if none did.
/// Commits up to `searched_to` are known not to have.
std::string FindCopy(const Git& git, const std::string& head, const std::string& base,
                     const std::string& searched_to);

}  // namespace bottega::local
