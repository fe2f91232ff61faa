// The commands with which a person resumes or drops a parked node.
#pragma once

#include "core/campaign/board.hpp"
#include "core/node/acceptance.hpp"

namespace bottega::campaign {

/// Clears the node's stop and attempt counts, and adopts or undoes changes made by hand. Unpark and
/// Drop return a phrase for the user that says what they did.
std::string Unpark(Board& board, const std::string& id, const std::string& note,
                   const AcceptanceAsked& accept);

/// Unparks the node or, if it is not parked, its descendants that a run would not resume by itself.
/// Returns their ids. If there are none, the note is left for the next agents.
Strings Resume(Board& board, const std::string& id, const std::string& note,
               const AcceptanceAsked& accept);

/// Gives up the node and its descendants, after saving their work. For a container that has lost
/// some of its children, only removes those from its fan-out.
std::string Drop(Board& board, const std::string& id, const std::string& note);

}  // namespace bottega::campaign
