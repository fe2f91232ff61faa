// What the commands share with which a person decides about a node.
#pragma once

#include "core/campaign/status.hpp"
#include "core/engine/route.hpp"

namespace bottega::campaign {

/// The refusal of a node that is not `wanted`, as in "parked".
Error NotThere(const Entry& entry, const Status& status, const std::string& wanted);

/// Refuses one that would take the node's notes over their limit.
void AddNote(Record& record, const std::string& note, EpochSeconds now);

/// The step to which `step` sends work back. Empty if none.
std::string MenderOf(const engine::Step& step);

}  // namespace bottega::campaign
