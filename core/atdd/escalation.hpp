// Tells a person of a scenario that bottega has given up on.
#pragma once

#include "core/atdd/scenario_node.hpp"

namespace bottega::atdd {

/// If the scenario needs escalating: comments on its issue, notifies, records that in the journal
/// and lists it in escalations.md. A crash may repeat the notification, but nothing else.
void Escalate(Story& story, ScenarioNode& node);

/// Adds an escalated scenario to escalations.md, unless it is there.
void ListEscalation(Story& story, const ScenarioState& scenario);

}  // namespace bottega::atdd
