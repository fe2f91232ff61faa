// The commands with which a person approves or rejects a waiting node.
#pragma once

#include "core/campaign/board.hpp"

namespace bottega::campaign {

struct Completion {
  std::string step;
  std::string next;  ///< Empty: the step that follows on its route.
  std::string ruling;
  std::string authority;
};

/// Opens the step's gate, once its floors have passed again.
void Complete(Board& board, const std::string& id, const Completion& completion);

/// Completes the step at whose gate the node waits. Returns that step's name.
std::string Approve(Board& board, const std::string& id);

/// Sends back a step that waits at its gate, or work that waits for a person's merge.
void Reject(Board& board, const std::string& id, const std::string& note);

}  // namespace bottega::campaign
