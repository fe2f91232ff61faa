// What `run --all` does next for a task. Nothing here touches the disk.
#pragma once

#include "core/task/state.hpp"

namespace bottega::task {

/// kNone: it is finished, or needs a person.
enum class Move { kNone, kPlan, kApprove, kRun, kResume, kPropose };

/// With `lifts_stops`, a stop that needs no person's decision is no obstacle.
Move MoveFor(const State& state, bool lifts_stops);

}  // namespace bottega::task
