#include "core/task/errand.hpp"

#include "core/task/approval.hpp"
#include "core/task/finished_worktree.hpp"
#include "core/task/from_forge.hpp"
#include "core/task/loop.hpp"
#include "core/task/planning.hpp"
#include "core/task/pull_request.hpp"
#include "core/task/short_names.hpp"
#include "core/task/sync.hpp"

namespace bottega::task {

Errand::Errand(Run& run, const fs::path& directory, Upkeep upkeep,
               std::function<void(Task&, const Dispatched&)> on_run)
    : task_(run, directory, ShortNames(directory).Of(directory.filename())),
      upkeep_(upkeep),
      on_run_([this, on_run = std::move(on_run)](const Dispatched& one) { on_run(task_, one); }) {}

TurnEnd Errand::TakeTurn() {
  if (!std::exchange(has_begun_, true)) Begin();
  do {
    if (!has_turns_) continue;
    TurnEnd end = task_.TakeTurn();
    if (end.goes_on) return end;
    has_turns_ = false;
  } while (MakeMove());
  task_.NotifyOfStop();
  RemoveProductsIfFinished(task_);
  return {};
}

void Errand::Begin() {
  task_.Settle();
  if (upkeep_ == Upkeep::kNone) return;
  const SettingsConsent& consent = task_.policy().takes_new_settings;
  TakeInPullRequest(task_, false, consent);
  if (upkeep_ == Upkeep::kConflict && task_.state().conflicts.empty()) Sync(task_, consent);
}

bool Errand::IsStopped() {
  Presence presence(task_.run().steering(), task_.lineage(), task_.name());
  task_.ParkIfStopped(presence);
  return presence.stop().has_value();
}

bool Errand::MakeMove() {
  if (Interrupted() || IsStopped()) return false;
  if (std::exchange(may_send_plan_back_, false)) {
    if (const std::string fault = FaultInAnswer(task_, task_.state().created.orders.approves);
        !fault.empty()) {
      Plan(fault);
      return true;
    }
  }
  const Move move = MoveFor(task_.state(), std::exchange(lifts_stops_, false));
  may_send_plan_back_ = move == Move::kPlan;
  has_turns_ = move == Move::kRun || move == Move::kResume;
  if (has_turns_) SetGoing(move);
  if (move == Move::kPlan) Plan({});
  if (move == Move::kApprove) Approve(task_, {});
  if (move != Move::kPropose) return move != Move::kNone;
  const PullReport report = OpenPullRequest(task_, false);
  if (!report.needs_loop) task_.reporter().Progress(report.pull.url);
  return lifts_stops_ = report.needs_loop;
}

void Errand::Plan(const std::string& fault) {
  BeginPlan(
      task_,
      {.unattended = task_.state().created.orders.approves, .fault = fault, .on_run = on_run_});
  has_turns_ = true;
}

void Errand::SetGoing(Move move) {
  const State& state = task_.state();
  const LoopOptions options{.keeps_cap = state.stop() && state.stop()->reason != kSynced,
                            .takes_new_settings = task_.policy().takes_new_settings,
                            .on_run = on_run_};
  // One that was planned beforehand was cut without the work that it comes after.
  if (state.phase() == Phase::kApproved && !state.created.orders.after.empty())
    Sync(task_, options.takes_new_settings);
  (move == Move::kRun ? Start : Resume)(task_, options);
}

}  // namespace bottega::task
