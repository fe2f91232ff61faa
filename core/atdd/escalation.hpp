// Tells a person of a scenario that bottega has given up on.
#pragma once

#include "core/atdd/scenario_node.hpp"

namespace bottega::atdd {

/// For a scenario that needs it: comments, marks it in the journal, lists it in escalations.md and
/// notifies. After a crash it repeats none of those.
void Escalate(Story& story, ScenarioNode& node);

/// Adds an escalated scenario to escalations.md, unless it is there.
void ListEscalation(Story& story, const ScenarioState& scenario);

}  // namespace bottega::atdd
