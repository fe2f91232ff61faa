// What a person decides about a node that waits.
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

/// Sends back a step that waits at its gate, or work that waits for a person's merge.
void Reject(Board& board, const std::string& id, const std::string& note);

}  // namespace bottega::campaign
