// Tells a person of a scenario that bottega has given up on.
#pragma once

#include "core/atdd/scenario_node.hpp"

namespace bottega::atdd {

/// For a scenario that needs it: comments, notifies, marks it in the journal and lists it in
/// escalations.md. After a crash it may notify again, and repeats nothing else.
void Escalate(Story& story, ScenarioNode& node);

/// Adds an escalated scenario to escalations.md, unless it is there.
void ListEscalation(Story& story, const ScenarioState& scenario);

}  // namespace bottega::atdd
