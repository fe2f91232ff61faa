// A node's state, what it waits for, and the command that would unblock it.
#pragma once

#include "core/campaign/forest.hpp"

namespace bottega::campaign {

BOOST_DEFINE_ENUM_CLASS(State, kUnmanaged, kReady, kRunning, kBlocked, kWaiting, kParked, kClosed)

/// Whether the next run resumes a node with this stop, without `unpark`.
bool LiftsByItself(const std::optional<engine::Stop>& stop);

struct Status {
  State state = State::kUnmanaged;
  std::string reason;
  std::string hint;     ///< The command that unblocks the node. Set only if it needs a person.
  bool is_due = false;  ///< A run should give the node a turn, if only to poll its pull request.
};

Status StatusOf(const Forest& forest, const Entry& entry, const Manifest& manifest);

/// "bottega campaign <verb> <id>", or "bottega <verb> <id>" for a verb that is not campaign-only.
std::string CommandFor(const std::string& verb, const std::string& id);

/// The ids in the container's fan-out that are not settled.
Strings OpenChildren(const Forest& forest, const Entry& container);

/// Describes how the container's children in the tracker differ from its fan-out. Empty if equal.
std::string MismatchOf(const Forest& forest, const Entry& container);

/// The error for a node that is not in the `wanted` state, such as "parked".
Error NotThere(const Entry& entry, const Status& status, const std::string& wanted);

}  // namespace bottega::campaign
