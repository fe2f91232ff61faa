// What a person decides about a parked node: it goes on, or it is given up.
#pragma once

#include "core/campaign/board.hpp"
#include "core/node/acceptance.hpp"

namespace bottega::campaign {

/// Clears the escalation and the attempts, and takes in or undoes what was done by hand.
/// This and Drop say what they did.
std::string Unpark(Board& board, const std::string& id, const std::string& note,
                   const AcceptanceAsked& accept);

/// Gives the node up, with all below it; its work is saved first. Of a container that has lost
/// children, it gives up only those.
std::string Drop(Board& board, const std::string& id, const std::string& note);

}  // namespace bottega::campaign
