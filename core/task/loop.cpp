#include "core/task/loop.hpp"

#include <fmt/core.h>

#include "core/git/remote.hpp"
#include "core/landing/commit.hpp"
#include "core/task/approval.hpp"
#include "core/task/briefing.hpp"
#include "core/task/planning.hpp"
#include "core/task/sync.hpp"

namespace bottega::task {
namespace {

/// Makes every check that could refuse the run, before anything is recorded.
void CheckReady(Task& task, const LoopOptions& options) {
  RequirePlanIntact(task);
  Bindings roles = task.roles();
  roles.erase(role::kPlanner);
  Preflight(task.session(),
            {.roles = UsesOf(roles),
             .test_launcher = task.node().settings().test_launcher,
             .has_budget = options.budget_usd || task.session().policy().budget_usd ||
                           task.state().created.orders.budget_usd});
  const bool is_waived = options.waive_tests || task.state().created.orders.waive_tests;
  if (is_waived) return task.node().SetUp();
  task.node().SetUpBesideBase();
}

/// Handles force-pushes first, or a round on a replaced branch would be paid for and discarded.
void FollowRewritesBeforeRound(Task& task) {
  const git::Repository& repository = task.repository();
  git::FetchBranch(repository, git::BaseRemote(repository.git()), task.state().created.base);
  Rewrites remote = LookAtRemote(task);
  FollowRewrites(task, remote);
}

void Proceed(Task& task, const LoopOptions& options, const engine::Resumed& resumed) {
  Note(task, options.note);
  const Orders& orders = task.state().created.orders;
  const auto waiver =
      options.waive_tests || task.state().has_begun() ? options.waive_tests : orders.waive_tests;
  if (waiver) task.folder().Record(TestsWaived{*waiver});
  task.FollowRoute(IsMerging(task.workspace()));
  // A person who resumes past the budget from `go --later` lifts that budget.
  const bool keeps_budget =
      options.is_unattended || (!options.budget_usd && task.state().cost_usd < orders.budget_usd);
  task.node().SetBudget(keeps_budget ? orders.budget_usd : options.budget_usd);
  task.node().Store(resumed);
  task.AwaitBase();
}

}  // namespace

void Start(Task& task, const LoopOptions& options) {
  // A `run` that failed or died can simply be run again.
  const bool was_running = task.Settle();
  if (!was_running) task.RequirePhase("run", {Phase::kApproved});
  SettleSettings(task);
  CheckReady(task, options);
  const int cap = task.state().cap();
  Proceed(task, options, was_running ? engine::Resumed{} : ResumptionOf(task.state(), cap, false));
}

void Resume(Task& task, const LoopOptions& options) {
  task.Settle();
  const State& state = task.state();
  const bool has_note = !Trim(options.note).empty();
  task.RequirePhase("resume", {Phase::kApproved, Phase::kStopped, Phase::kDone});
  const auto accepted = AcceptanceOf(options.accept, state, task.repository());
  if (accepted) task.node().Store(*accepted);
  SettleSettings(task);
  const bool asks_for_more = has_note && state.phase() == Phase::kDone;
  if (state.pull) FollowRewritesBeforeRound(task);
  if (state.phase() == Phase::kDone && !has_note && !accepted &&
      state.position.finished == task.workspace().Current().tree) {
    throw Refused(fmt::format("task {} is done, and its work has not changed since", task.id()),
                  fmt::format("{}, or ask for more: {} --note '...'", task.Command("pr"),
                              task.Command("resume")));
  }
  CheckReady(task, options);
  const int usual =
      state.phase() == Phase::kApproved ? state.cap() : task.session().config().rounds;
  engine::Resumed resumed = ResumptionOf(state, options.rounds.value_or(usual), has_note);
  // After a force-push a finished task waits at review, but the note is for the implementer.
  if (asks_for_more) {
    resumed.step = kImplementStep;
    resumed.spends = kRounds;
  }
  // Keep the round limit, so that resuming an interrupted `review` does not start fixing.
  const bool is_new_work = !state.stop() || stop::Takes(state.stop(), stop::Cure::kProve);
  const bool keeps_cap =
      (options.is_unattended && !is_new_work) || (state.only_reviews() && !options.rounds);
  if (keeps_cap && resumed.step.empty()) resumed.limits.clear();
  // Accepting the findings may be enough to pass, so no new round is spent yet.
  if (accepted && !has_note && state.position.step == kReviewStep && state.feedback.text.empty())
    resumed = {.limits = resumed.limits};
  Proceed(task, options, resumed);
}

engine::Route FitRoute(engine::Route route, const State& state, bool is_merging) {
  const Approved approval = state.approval.value_or(Approved{});
  const Settings& settings = approval.settings;
  if (!approval.roles.contains(role::kJudge)) route.RemoveStep(kJudgeStep);
  if (state.conflicts.empty() && !is_merging) route.RemoveFloor(proof::kConflicts);
  if (state.waiver || settings.test_cmd.empty()) {
    for (const char* floor : {proof::kTests, proof::kNewTests, proof::kReach, proof::kMutants})
      route.RemoveFloor(floor);
  }
  if (state.waiver || settings.quick_test_cmd.empty()) {
    route.RemoveFloor(proof::kQuickTests);
  } else {
    // The full suite then waits for a tree that the reviewer calls ready.
    for (engine::Step& step : route.steps) {
      for (const char* floor :
           {proof::kTests, proof::kKeptTests, proof::kNewTests, proof::kReach, proof::kMutants})
        std::erase(step.evidence, floor);
    }
  }
  return route;
}

engine::Resumed ResumptionOf(const State& state, int rounds, bool has_note) {
  engine::Resumed resumed{.limits = {{kRounds, state.round() + rounds}}};
  const bool is_done = state.phase() == Phase::kDone;
  const bool was_stuck = stop::Takes(state.stop(), stop::Cure::kFixBase) ||
                         stop::Takes(state.stop(), stop::Cure::kAccept);
  if (state.phase() == Phase::kApproved) {
    resumed.step = state.only_reviews() && !has_note ? kReviewStep : kImplementStep;
  } else if (state.needs_new_round() || ((is_done || was_stuck) && has_note)) {
    resumed.step = kImplementStep;
    resumed.spends = kRounds;
  } else if (is_done) {
    resumed.step = kReviewStep;  // Someone edited the work by hand.
  }
  return resumed;
}

}  // namespace bottega::task
