// Where a node stands, for whom it waits, and what would set it going.
#pragma once

#include "core/campaign/forest.hpp"

namespace bottega::campaign {

BOOST_DEFINE_ENUM_CLASS(State, kUnmanaged, kReady, kRunning, kBlocked, kWaiting, kParked, kClosed)

/// The reason of a node that was parked by an error, not by a floor or an agent.
inline constexpr const char* kCannotGoOn = "cannot-go-on";
/// Likewise, when the tracker would not take that. It lasts until the tracker is listed again.
inline constexpr const char* kTrackerAway = "tracker-away";
inline constexpr const char* kStrayChildren = "stray-children";

struct Standing {
  State state = State::kUnmanaged;
  std::string reason;
  std::string hint;     ///< The command that unblocks it. It has one when it needs a person.
  bool is_due = false;  ///< A run should give it a turn, if only to look at its pull request.
};

Standing StandingOf(const Forest& forest, const Entry& entry, const Manifest& manifest);

/// "bottega campaign <verb> <id>"
std::string CommandFor(const std::string& verb, const std::string& id);

/// Those of the container's children that are not settled.
Strings OpenChildren(const Forest& forest, const Entry& container);

/// How its children differ from its fan-out. Empty when they do not.
std::string MismatchOf(const Forest& forest, const Entry& container);

}  // namespace bottega::campaign
