// A scenario's pull request names the commit that its work grew from. A new clone has no other way
// to tell that work from what a rewritten integration branch has lost.
#pragma once

#include "core/git/git.hpp"

namespace bottega::atdd {

/// A comment for the pull request's body.
std::string BaseMark(const std::string& commit);

/// What `head`, of a pull request with that `body`, grew from. The integration branch is at `tip`.
std::string BaseOfAdopted(const git::Git& git, const std::string& body, const std::string& head,
                          const std::string& tip);

}  // namespace bottega::atdd
