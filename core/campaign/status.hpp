// Where a node stands, for whom it waits, and what would set it going.
#pragma once

#include "core/campaign/forest.hpp"

namespace bottega::campaign {

BOOST_DEFINE_ENUM_CLASS(State, kUnmanaged, kReady, kRunning, kBlocked, kWaiting, kParked, kClosed)

/// The reason of a node whose parking the tracker would not take. It lasts until the next listing.
inline constexpr const char* kTrackerAway = "tracker-away";
/// The reason of a node that could not reach the remote or the forge. The next run or poll lifts
/// it.
inline constexpr const char* kRemoteAway = "remote-away";
inline constexpr const char* kStrayChildren = "stray-children";

/// Whether the next run goes on with a node that is parked so, with no `unpark`.
bool LiftsByItself(const engine::Stop& stop);

struct Status {
  State state = State::kUnmanaged;
  std::string reason;
  std::string hint;     ///< The command that unblocks it. It has one when it needs a person.
  bool is_due = false;  ///< A run should give it a turn, if only to look at its pull request.
};

Status StatusOf(const Forest& forest, const Entry& entry, const Manifest& manifest);

/// "bottega campaign <verb> <id>"
std::string CommandFor(const std::string& verb, const std::string& id);

/// Those of the container's children that are not settled.
Strings OpenChildren(const Forest& forest, const Entry& container);

/// How its children differ from its fan-out. Empty when they do not.
std::string MismatchOf(const Forest& forest, const Entry& container);

}  // namespace bottega::campaign
