#include "core/task/state.hpp"

#include <fmt/core.h>

namespace bottega::task {
namespace {

bool IsVerdictRole(const std::string& name) {
  return name == role::kReviewer || name == role::kJudge;
}

std::string OutcomeOf(const engine::WorkFinished& finished) {
  if (finished.failure) return finished.failure->reason;
  if (!finished.signal.empty()) return finished.signal;
  return IsVerdictRole(finished.worker) ? "no-signal" : "done";
}

Phase PhaseAfterPlanner(const Dispatched& run) {
  return run.outcome == stop::kAsked ? Phase::kQuestions : Phase::kPlanned;
}

/// Called on leaving a step: if a check refused work that was called "ready", shows the refusal.
void Overrule(State& state) {
  if (state.runs.empty()) return;
  Dispatched& run = state.runs.back();
  if (run.outcome != engine::kReady || !state.position.work.contains(run.role)) return;
  for (const auto& [floor, checked] : state.position.floors) {
    if (!checked.refuses() || checked.label == proof::kNotTried || checked.subject != run.tree)
      continue;
    run.outcome = checked.label;
    return;
  }
}

void HoldAt(State& state, const std::string& step, const engine::Stop& stop) {
  state.position.Apply(engine::Resumed{.step = step});
  state.position.Apply(engine::Parked{.stop = stop});
}

/// Forgets all that happened on the route.
void RestartAt(State& state, const char* step) { state.position = {.step = step}; }

Need NeedOf(const State& state) {
  if (state.removed) return Need::kNothing;
  if (!state.approval) {
    if (state.drafting == Phase::kNew)
      return state.created.orders.needs_planner() ? Need::kPlan : Need::kApproval;
    if (state.position.step == kPlanStep && (state.stop() || state.phase() == Phase::kPlanning))
      return Need::kPlan;
    return state.drafting == Phase::kQuestions ? Need::kAnswers : Need::kApproval;
  }
  if (stop::Takes(state.stop(), stop::Cure::kApprove)) return Need::kApproval;
  if (state.phase() != Phase::kDone) return Need::kWork;
  if (state.position.finished != state.tree) return Need::kProof;
  const bool is_pushed =
      state.pull && state.pull->tree == state.tree && state.feedback.text.empty();
  return is_pushed || state.only_reviews() ? Need::kNothing : Need::kPull;
}

template <class CommonEvent>
void Update(State& state, const CommonEvent& event) {
  state.Progress::Apply(event);
}

void Update(State& state, const engine::Entered& entered) {
  if (!entered.passed) Overrule(state);
  state.position.Apply(entered);
}

void Update(State& state, const engine::Parked& parked) {
  Overrule(state);
  state.Progress::Apply(parked);
}

void Update(State& state, const engine::WorkStarted& started) {
  state.runs.push_back({.seq = started.run,
                        .role = started.worker,
                        .profile = started.profile,
                        .model = started.model,
                        .conflicts = state.conflicts});
  // Journals before version 3 have no event for entering this step.
  if (started.worker == role::kPlanner) state.position.step = kPlanStep;
  state.Progress::Apply(started);
}

void Update(State& state, const engine::WorkFinished& finished) {
  state.Progress::Apply(finished);
  if (finished.repeats && stop::Takes(finished.failure, stop::Cure::kAwaitLimit))
    state.awaited_limit = finished.failure;
  const auto run = std::ranges::find(state.runs, finished.run, &Dispatched::seq);
  if (run == state.runs.end()) return;
  run->status = finished.failure ? RunStatus::kFailed : RunStatus::kOk;
  run->outcome = OutcomeOf(finished);
  run->reason = finished.failure ? finished.failure->detail : finished.reason;
  run->cost_usd = finished.cost_usd;
  run->duration_ms = finished.duration_ms;
  run->tree = finished.subject;
  if (run->role != role::kPlanner && !finished.signal.empty()) run->signal = finished.signal;
  if (run->role == role::kPlanner && !finished.failure && finished.signal != stop::kNoChangeNeeded)
    state.drafting = PhaseAfterPlanner(*run);
}

void Update(State& state, const Created& created) {
  state.created = created;
  RestartAt(state, created.orders.needs_planner() ? kPlanStep : kApproveStep);
  state.base_commit = created.fork.empty() ? created.start : created.fork;
}

void Update(State& state, const Approved& approved) {
  state.approval = approved;
  state.approval->settings.folder = approved.folder;
  state.highest_item = approved.highest_item;
  RestartAt(state, kApproveStep);
  state.waiver.reset();
}

void Update(State& state, const Unapproved& /*unapproved*/) {
  state.approval.reset();
  RestartAt(state, kApproveStep);
  state.drafting = Phase::kPlanned;
  state.created.orders.is_quick = state.created.orders.approves = false;
}

void Update(State& state, const Retitled& retitled) {
  state.created.title = retitled.title;
  state.created.has_given_title = true;
}

void Update(State& state, const Noted& noted) {
  state.Progress::Apply(noted);
  if (state.phase() == Phase::kDone)
    HoldAt(state, kReviewStep, {stop::kUnseenNote, "no reviewer has seen your note"});
}

void Update(State& state, const SettingsReread& reread) {
  if (!state.approval) return;
  state.approval->settings = reread.settings;
  state.approval->settings.folder = reread.folder;
}

void Update(State& state, const ProofsLapsed& lapsed) {
  state.Progress::Apply(lapsed);
  state.position.passed.clear();
  if (state.phase() != Phase::kDone) return;
  HoldAt(state, kReviewStep,
         {stop::kNewSettings, "the settings changed, so the proofs have lapsed"});
}

void Update(State& state, const TestsWaived& waived) {
  state.waiver = waived.reason;
  for (const char* floor : {proof::kNewTests, proof::kReach, proof::kMutants})
    state.disclosure.Take({.floor = floor});
}

void Update(State& state, const Synced& synced) {
  const bool was_done = state.phase() == Phase::kDone;
  state.Progress::Apply(synced);
  if (!state.runs.empty()) state.run_before_merge = state.runs.back().seq;
  state.position.passed.clear();
  if (!state.has_begun()) return;
  if (!synced.conflicts.empty()) {
    HoldAt(state, kImplementStep,
           {stop::kSynced, "the merge conflicts in " + Summarize(synced.conflicts)});
  } else if (was_done) {
    HoldAt(state, kReviewStep,
           {stop::kSynced, "new commits were merged in, so the proofs have lapsed"});
  }
}

void Update(State& state, const FeedbackTaken& taken) {
  state.Progress::Apply(taken);
  state.position.Apply(
      engine::Parked{.stop = {stop::kFeedback, "the pull request has open feedback"}});
}

void Update(State& state, const Rewound& rewound) {
  const Dispatched* run = state.FindRun(rewound.run);
  if (run == nullptr) return;
  state.tree = run->tree;
  state.conflicts = run->conflicts;
  if (run->role == role::kPlanner) {
    state.approval.reset();
    RestartAt(state, kApproveStep);
    if (run->status == RunStatus::kOk && run->outcome != stop::kNoChangeNeeded)
      state.drafting = PhaseAfterPlanner(*run);
  } else if (state.has_begun()) {
    const bool awaits_review = run->outcome == "done" || run->outcome == engine::kReady;
    HoldAt(state, awaits_review ? kReviewStep : kImplementStep,
           {stop::kRewound, fmt::format("rewound to run {:03}", run->seq)});
  }
}

void Update(State& state, const Relocated& relocated) {
  state.created.worktree = relocated.worktree;
}

void Update(State& state, const Removed& removed) { state.removed = removed; }

void Update(State& state, const BranchDeleted& /*deleted*/) { state.is_branch_deleted = true; }

}  // namespace

void State::Apply(const Event& event) {
  awaited_limit.reset();
  std::visit([this](const auto& alternative) { Update(*this, alternative); }, event);
}

Phase State::phase() const {
  if (removed) return Phase::kRemoved;
  if (!approval) return position.unfinished.empty() ? drafting : Phase::kPlanning;
  if (!has_begun()) return Phase::kApproved;
  if (position.parked || awaited_limit) return Phase::kStopped;
  return position.finished ? Phase::kDone : Phase::kRunning;
}

std::optional<engine::Stop> State::stop() const {
  if (removed) return std::nullopt;
  if (position.parked) return position.parked->stop;
  if (awaited_limit) return awaited_limit;
  // The engine may not have parked the task yet, and older journals have no such event.
  const auto planner = position.work.find(role::kPlanner);
  if (planner == position.work.end()) return std::nullopt;
  if (planner->second.signal != stop::kNoChangeNeeded) return planner->second.failure;
  return engine::Stop{stop::kNoChangeNeeded, planner->second.reason};
}

Move State::next_move() const {
  const Orders& orders = created.orders;
  const Need need = NeedOf(*this);
  Move move = NextMove(
      {.need = need,
       .stop = stop(),
       .is_ordered = need == Need::kPull ? orders.opens_pull_request || pull : orders.approves,
       .run_lifts =
           has_begun() || !approval ? std::nullopt : std::optional(stop::Lift::kAfterRepair),
       .findings = disclosure.findings});
  // Only a person goes on with a review, or past the budget that they gave the task.
  const bool is_over_budget = stop::Takes(stop(), stop::Cure::kRaiseBudget) && orders.budget_usd &&
                              cost_usd >= orders.budget_usd;
  move.needs_person = move.needs_person || is_over_budget || only_reviews();
  return move;
}

int State::round() const { return has_begun() ? position.Try(kRounds) : 0; }

int State::cap() const {
  if (position.limits.contains(kRounds)) return position.Limit(kRounds);
  return approval ? approval->rounds : 0;
}

bool State::needs_new_round() const { return stop::Takes(position.stop(), stop::Cure::kNewRound); }

bool State::only_reviews() const {
  return !created.orders.reviews.empty() && !pull && !has_implementer_run();
}

std::string State::next_role() const {
  if (removed || position.finished) return {};
  if (!approval) return drafting == Phase::kPlanned ? "" : role::kPlanner;
  if (needs_new_round()) return role::kImplementer;
  if (position.step == kReviewStep) return role::kReviewer;
  return position.step == kJudgeStep ? role::kJudge : role::kImplementer;
}

const Dispatched* State::FindRun(int seq) const {
  const auto found = std::ranges::find(runs, seq, &Dispatched::seq);
  return found == runs.end() ? nullptr : &*found;
}

const Dispatched* State::LastRunOf(const std::string& role) const {
  const auto found = std::find_if(runs.rbegin(), runs.rend(), [&](const Dispatched& run) {
    return run.role == role && run.status == RunStatus::kOk;
  });
  return found == runs.rend() ? nullptr : &*found;
}

}  // namespace bottega::task
