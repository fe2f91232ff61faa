// A scenario's pull request records its base commit. After the integration branch is rewritten, a
// new clone has no other way to tell the scenario's commits from the removed ones.
#pragma once

#include "core/git/git.hpp"

namespace bottega::atdd {

/// An HTML comment that records `commit` in the pull request's body.
std::string BaseMark(const std::string& commit);

/// The base commit of a pull request with this `body` and `head`. `tip` is the integration tip.
std::string BaseOfAdopted(const git::Git& git, const std::string& body, const std::string& head,
                          const std::string& tip);

}  // namespace bottega::atdd
