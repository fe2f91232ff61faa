// What a person decides about a node that waits or is parked.
#pragma once

#include "core/campaign/board.hpp"
#include "core/node/acceptance.hpp"

namespace bottega::campaign {

struct Completion {
  std::string step;
  std::string next;  ///< Empty: the step that follows on its route.
  std::string ruling;
  std::string authority;
};

/// Opens the step's gate, once its floors have passed again.
void Complete(Board& board, const std::string& id, const Completion& completion);

/// Sends back a step that waits at its gate, or work that waits for a person's merge.
void Reject(Board& board, const std::string& id, const std::string& note);

/// Clears the escalation and the attempts, and takes in or undoes what was done by hand.
/// This and Drop say what they did.
std::string Unpark(Board& board, const std::string& id, const std::string& note,
                   const AcceptanceAsked& accept);

/// Gives the node up, with all below it; its work is saved first. Of a container that has lost
/// children, it gives up only those.
std::string Drop(Board& board, const std::string& id, const std::string& note);

}  // namespace bottega::campaign
