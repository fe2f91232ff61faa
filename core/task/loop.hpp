// `run` and `resume`: the task's route on the engine.
#pragma once

#include "core/engine/route.hpp"
#include "core/node/acceptance.hpp"
#include "core/task/task.hpp"

namespace bottega::task {

struct LoopOptions {
  std::optional<int> rounds;
  std::string note;
  AcceptanceAsked accept;
  std::optional<std::string> waive_tests;
  std::optional<double> budget_usd;
  /// No person started this move, so it lifts neither the round limit nor the task's own budget.
  bool is_unattended = false;
};

/// Start and Resume prepare the task for its turns, which run until it is done or stopped.
void Start(Task& task, const LoopOptions& options);
void Resume(Task& task, const LoopOptions& options);

/// The shipped route without the steps and floors that this task has no use for.
/// `is_merging`: a merge is under way in the worktree, whoever began it.
engine::Route FitRoute(engine::Route route, const State& state, bool is_merging = false);

/// The transition with which `resume` gives `rounds` more rounds.
engine::Resumed ResumptionOf(const State& state, int rounds, bool has_note);

}  // namespace bottega::task
