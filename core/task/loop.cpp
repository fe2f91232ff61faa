#include "core/task/loop.hpp"

#include <fmt/core.h>

#include "core/dispatch/assess.hpp"
#include "core/dispatch/launcher.hpp"
#include "core/floors/change.hpp"
#include "core/floors/tests.hpp"
#include "core/git/base.hpp"
#include "core/landing/commit.hpp"
#include "core/runner/routes.hpp"
#include "core/runner/runner.hpp"
#include "core/system/interrupt.hpp"
#include "core/task/approval.hpp"
#include "core/task/planning.hpp"
#include "core/task/turns.hpp"

namespace bottega::task {
namespace {

class TaskNode : public Node {
 public:
  TaskNode(Session& session, const LoopOptions& options)
      : session_(session),
        options_(options),
        route_(FitRoute(LoadRoute(session.context().paths, "task"), session.state(),
                        IsMerging(session.workspace()))),
        announced_(session.state().runs.size()) {}

  const engine::Route& route() const override { return route_; }
  const engine::Position& position() const override { return session_.state().position; }

  engine::Facts Observe() override {
    return {.subject = session_.workspace().Current().tree,
            .spent_usd = session_.state().cost_usd.value_or(0),
            .budget_usd = options_.budget_usd};
  }

  void Record(const engine::Transition& transition) override {
    std::visit([&](const auto& event) { session_.store().Record(event); }, transition);
    if (std::holds_alternative<engine::FloorChecked>(transition)) return;
    const std::vector<Run>& runs = session_.state().runs;
    for (; announced_ < runs.size(); ++announced_) options_.on_run(runs[announced_]);
  }

  void Work(const Strings& roles) override {
    for (const std::string& name : roles) {
      TakeTurn(session_, {.role = name, .signals = route_.Find(position().step)->signals});
    }
  }

  engine::FloorChecked Check(const std::string& floor) override {
    const State& state = session_.state();
    Workspace& workspace = session_.workspace();
    if (floor == floors::kChange) {
      // Commits that an agent pulled from the base are not its work.
      return floors::CheckChange(workspace, git::NewestBaseIn(workspace.git(), "HEAD",
                                                              state.task.base, state.base_commit));
    }
    if (floor == floors::kConflicts) return floors::CheckConflicts(workspace, state.base_commit);
    Store& store = session_.store();
    const Run* author = state.LastRunOf(role::kImplementer);
    const Settings settings = session_.settings();
    floors::TestFloor tests(
        {.site = session_.site(),
         .workspace = workspace,
         .settings = settings,
         .base_commit = state.base_commit,
         .refs = store.refs(),
         .log_dir = author != nullptr ? store.RunDir(*author) : store.directory(),
         .history = state.checks,
         .record = [&](const auto& checked) { store.Record(checked); }});
    return tests.Check(floor);
  }

 private:
  Session& session_;
  const LoopOptions& options_;
  engine::Route route_;
  std::size_t announced_;
};

/// An interrupt parks the task.
void DriveOrPark(TaskNode& node) {
  try {
    Drive(node);
  } catch (const Error&) {
    if (!Interrupted()) throw;
    node.Record(engine::Parked{.stop = {stop::kInterrupted, "bottega was asked to stop"}});
  }
}

/// Everything that could refuse the run, before anything is recorded.
void CheckReady(Session& session, const LoopOptions& options) {
  RequirePlanIntact(session);
  CheckLauncher(session.context().paths, session.settings().test_launcher);
  Strings uncounted;
  for (const auto& [name, profile] : session.roles()) {
    if (name == role::kPlanner) continue;
    const Agent& agent = session.agents().Get(profile);
    CheckPrompt(session.context().paths, name);
    if (!agent.probe.reports_cost && !Has(uncounted, profile)) uncounted.push_back(profile);
  }
  if (options.budget_usd && !uncounted.empty()) {
    session.reporter().Warning(
        "--budget cannot count these profiles, whose harness reports no cost: " +
        Join(uncounted, ", "));
  }
  session.workspace();
}

/// False when there is no limit to wait for, or the wait was interrupted.
bool WaitOutLimit(Session& session, EpochSeconds& last_reset) {
  const auto stop = session.state().stop();
  if (!stop || stop->reason != stop::kRateLimited) return false;
  Clock& clock = session.context().clock;
  // A reset time that has already been tried must not turn the wait into a tight loop.
  const bool is_news = stop->resets_at > last_reset;
  const EpochSeconds until = is_news ? *stop->resets_at : clock.Now() + kWaitWithoutResetTime;
  last_reset = std::max(until, clock.Now());
  session.reporter().Progress(fmt::format("{}; waiting until {}", stop->detail, LocalTime(until)));
  const auto line = session.reporter().Show(
      {.name = "waiting", .detail = "for the usage limit to end", .until = until, .is_wait = true});
  return clock.SleepUntil(until);
}

void Proceed(Session& session, const LoopOptions& options, const engine::Resumed& resumed) {
  Note(session, options.note);
  if (options.waive_tests) session.store().Record(TestsWaived{*options.waive_tests});
  session.store().Record(resumed);
  TaskNode node(session, options);
  DriveOrPark(node);
  for (EpochSeconds last_reset = 0; options.wait && WaitOutLimit(session, last_reset);) {
    RequirePlanIntact(session);
    session.workspace().Refresh();
    session.store().Record(engine::Resumed{});
    DriveOrPark(node);
  }
}

}  // namespace

void Start(Session& session, const LoopOptions& options) {
  // A `run` that failed or died can simply be run again.
  const bool was_running = Recover(session);
  if (!was_running) session.RequirePhase("run", {Phase::kApproved});
  SettleSettings(session, options.takes_new_settings);
  CheckReady(session, options);
  const int cap = session.state().cap();
  Proceed(session, options,
          was_running ? engine::Resumed{} : ResumptionOf(session.state(), cap, false));
}

void Resume(Session& session, const LoopOptions& options) {
  Recover(session);
  const State& state = session.state();
  const bool has_note = !Trim(options.note).empty();
  session.RequirePhase("resume", {Phase::kApproved, Phase::kStopped, Phase::kDone});
  SettleSettings(session, options.takes_new_settings);
  if (state.phase() == Phase::kDone && !has_note &&
      state.position.finished == session.workspace().Current().tree) {
    throw Refused(fmt::format("task {} is done, and its work has not changed since", session.id()),
                  fmt::format("{}, or ask for more: {} --note '...'", session.Command("pr"),
                              session.Command("resume")));
  }
  CheckReady(session, options);
  const int usual =
      state.phase() == Phase::kApproved ? state.cap() : session.agents().config().rounds;
  Proceed(session, options, ResumptionOf(state, options.rounds.value_or(usual), has_note));
}

engine::Route FitRoute(engine::Route route, const State& state, bool is_merging) {
  const Approved approval = state.approval.value_or(Approved{});
  const Settings& settings = approval.settings;
  if (!approval.roles.contains(role::kJudge)) route.RemoveStep(kJudgeStep);
  if (state.conflicts.empty() && !is_merging) route.RemoveFloor(floors::kConflicts);
  if (state.waiver || settings.test_cmd.empty()) route.RemoveFloor(floors::kTests);
  if (state.waiver || settings.quick_test_cmd.empty()) {
    route.RemoveFloor(floors::kQuickTests);
  } else {
    // The full suite then waits for a tree that the reviewer calls ready.
    for (engine::Step& step : route.steps) std::erase(step.evidence, floors::kTests);
  }
  return route;
}

engine::Resumed ResumptionOf(const State& state, int rounds, bool has_note) {
  engine::Resumed resumed{.limits = {{kRounds, state.round() + rounds}}};
  const bool is_done = state.phase() == Phase::kDone;
  if (state.phase() == Phase::kApproved) {
    resumed.step = kImplementStep;
  } else if (state.needs_new_round() || (is_done && has_note)) {
    resumed.step = kImplementStep;
    resumed.spends = kRounds;
  } else if (is_done) {
    resumed.step = kReviewStep;  // Someone edited the work by hand.
  }
  return resumed;
}

}  // namespace bottega::task
