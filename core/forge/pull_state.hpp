// Where a pull request stands, for the person who has to merge it.
#pragma once

#include "core/forge/forge.hpp"

namespace bottega {

BOOST_DEFINE_ENUM_CLASS(PullStanding, kOpen, kConflicting, kFailing, kMerged, kClosed)

PullStanding StandingOf(const Forge& forge, std::int64_t number);

/// The git commands that merge it, where no web page has a button for that. Otherwise empty.
std::string MergeCommandsFor(const Forge& forge, const sdk::Pull& pull);

bool HasWebPage(const std::string& url);

}  // namespace bottega
