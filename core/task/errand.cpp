#include "core/task/errand.hpp"

#include "core/task/approval.hpp"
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
  return {};
}

void Errand::Begin() {
  task_.Settle();
  if (upkeep_ == Upkeep::kNone) return;
  const SettingsConsent& consent = task_.policy().takes_new_settings;
  TakeInPullRequest(task_, false, consent);
  if (upkeep_ == Upkeep::kConflict && task_.state().conflicts.empty()) Sync(task_, consent);
}

bool Errand::MakeMove() {
  if (Interrupted() || task_.run().steering().StopOf(task_.lineage())) return false;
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
  const LoopOptions options{.takes_new_settings = task_.policy().takes_new_settings,
                            .on_run = on_run_};
  if (move == Move::kPlan) Plan({});
  if (move == Move::kApprove) Approve(task_, {});
  if (move == Move::kRun) Start(task_, options);
  if (move == Move::kResume) Resume(task_, options);
  if (move == Move::kPropose) task_.reporter().Progress(OpenPullRequest(task_, false).pull.url);
  return move != Move::kNone && move != Move::kPropose;
}

void Errand::Plan(const std::string& fault) {
  BeginPlan(
      task_,
      {.unattended = task_.state().created.orders.approves, .fault = fault, .on_run = on_run_});
  has_turns_ = true;
}

}  // namespace bottega::task
