#include "core/task/driver.hpp"

#include "core/system/interrupt.hpp"
#include "core/task/planning.hpp"
#include "core/task/removal.hpp"
#include "core/task/sync.hpp"
#include "core/task/untrusted.hpp"

namespace bottega::task {

TaskDriver::TaskDriver(Task& task, Verb first, DriveOptions options, Observer& observer)
    : task_(task),
      verb_(first),
      options_(std::move(options)),
      observer_(observer),
      wants_pull_(first == Verb::kPr || task.state().created.orders.opens_pull_request ||
                  (options_.loop.is_unattended && task.state().pull)) {
  task.Announce([&task, &observer](const Dispatched& run) { observer.RunEnded(task, run); });
}

TurnEnd TaskDriver::TakeTurn() {
  for (; verb_ != Verb::kNone; verb_ = FollowingVerb()) {
    has_turns_ = has_turns_ || Begin();
    if (!has_turns_) continue;
    RequireSandboxIfUntrusted(task_);
    const bool is_stopped =
        task_.session().steering().StopOf(task_.node().spec().lineage).has_value();
    if (has_waited_ && task_.state().approval && !is_stopped) RequirePlanIntact(task_);
    TurnEnd end = task_.node().TakeTurn();
    has_waited_ = end.not_before != 0;
    if (end.goes_on) return end;
    has_turns_ = false;
  }
  RemoveProductsIfFinished(task_);
  return {};
}

std::optional<engine::Stop> TaskDriver::RunToRest() {
  try {
    ScheduleAlone([this](const std::string& /*lane*/) { return TakeTurn(); }, task_.session());
  } catch (const std::exception&) {
    if (!Interrupted() || (verb_ != Verb::kNone && !ParkAsInterrupted())) throw;
  }
  return has_pushed_ ? std::nullopt : task_.state().stop();  // Stopped work may be pushed as it is.
}

bool TaskDriver::ParkAsInterrupted() {
  const State& state = task_.state();
  if (has_turns_ && !state.position.parked && !state.position.finished) {
    const engine::Stop asked{stop::kInterrupted, "bottega was asked to stop"};
    task_.node().Record(engine::Parked{.stop = state.awaited_limit.value_or(asked)});
  }
  return has_turns_;
}

bool TaskDriver::Begin() {
  const State& state = task_.state();
  const LoopOptions loop = options_.loop;
  options_.loop.note.clear();
  options_.loop.accept = {};
  if (verb_ == Verb::kPlan) {
    const bool is_ordered = options_.goes_past_plan && state.created.orders.approves;
    BeginPlan(task_, loop.note, fault_, options_.can_answer || !is_ordered);
  } else if (verb_ == Verb::kApprove) {
    observer_.PlanApproved(task_, Approve(task_, loop.rounds));
  } else if (verb_ == Verb::kPr) {
    const PullReport report = OpenPullRequest(task_, options_.draft, options_.title);
    has_pushed_ = !report.needs_loop;
    if (has_pushed_) observer_.PullOpened(task_, report);
  } else {
    // A task that was planned early branched off before its --after tasks were merged.
    if (loop.is_unattended && state.phase() == Phase::kApproved &&
        !state.created.orders.after.empty())
      Sync(task_);
    (verb_ == Verb::kRun ? Start : Resume)(task_, loop);
  }
  return verb_ != Verb::kApprove && verb_ != Verb::kPr;
}

Verb TaskDriver::FollowingVerb() {
  const State& state = task_.state();
  if (verb_ == Verb::kPr) return has_pushed_ ? Verb::kNone : Verb::kResume;
  if (verb_ == Verb::kPlan) {
    // With no person to fix it, an unusable answer goes back to the planner once.
    const bool sends_back =
        options_.goes_past_plan && !options_.can_answer && fault_.empty() && !Interrupted();
    fault_ = sends_back ? FaultInAnswer(task_, state.created.orders.approves) : "";
    if (!fault_.empty()) {
      observer_.PlanSentBack(fault_);
      return Verb::kPlan;
    }
    observer_.PlannerAnswered(task_);
  }
  if (state.stop()) {
    task_.NotifyOfStop();
    return Verb::kNone;
  }
  if (state.phase() == Phase::kDone) {
    observer_.LoopFinished(task_);
    return wants_pull_ && !IsStopped() ? Verb::kPr : Verb::kNone;
  }
  const Move next = state.next_move();
  return !options_.goes_past_plan || next.needs_person || IsStopped() ? Verb::kNone : next.verb;
}

bool TaskDriver::IsStopped() {
  ThrowIfInterrupted();
  ActiveWork active(task_.session().steering(), task_.node().spec().lineage, task_.id());
  task_.node().ParkIfStopped(active);
  return active.stop().has_value();
}

}  // namespace bottega::task
