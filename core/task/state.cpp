#include "core/task/state.hpp"

#include <fmt/core.h>

#include "core/dispatch/assess.hpp"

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
  return run.outcome == kAskedQuestions ? Phase::kQuestions : Phase::kPlanned;
}

/// As a step is left: a "ready" that a floor refused is shown as that refusal.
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
  state.Progress::Apply(started);
}

void Update(State& state, const engine::WorkFinished& finished) {
  state.Progress::Apply(finished);
  if (finished.repeats && finished.failure->reason == stop::kRateLimited)
    state.awaited_limit = finished.failure;
  const auto run = std::ranges::find(state.runs, finished.run, &Dispatched::seq);
  if (run == state.runs.end()) return;
  run->status = finished.failure ? "failed" : "ok";
  run->outcome = OutcomeOf(finished);
  run->reason = finished.failure ? finished.failure->detail : finished.reason;
  run->cost_usd = finished.cost_usd;
  run->duration_ms = finished.duration_ms;
  run->tree = finished.subject;
  if (run->role != role::kPlanner && !finished.signal.empty()) run->signal = finished.signal;
  if (run->role == role::kPlanner && !finished.failure && finished.signal != kNoChangeNeeded)
    state.drafting = PhaseAfterPlanner(*run);
}

void Update(State& state, const Created& created) {
  state.created = created;
  state.base_commit = created.fork.empty() ? created.start : created.fork;
}

void Update(State& state, const Approved& approved) {
  state.approval = approved;
  state.approval->settings.folder = approved.folder;
  state.highest_item = approved.highest_item;
  state.position = {};
  state.waiver.reset();
}

void Update(State& state, const Unapproved& /*unapproved*/) {
  state.approval.reset();
  state.position = {};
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
    HoldAt(state, kReviewStep, {kUnseenNote, "no reviewer has seen your note"});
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
  HoldAt(state, kReviewStep, {kNewSettings, "the settings changed, so the proofs have lapsed"});
}

void Update(State& state, const TestsWaived& waived) {
  state.waiver = waived.reason;
  state.disclosure.Take({.floor = proof::kNewTests});
}

void Update(State& state, const Synced& synced) {
  const bool was_done = state.phase() == Phase::kDone;
  state.Progress::Apply(synced);
  if (!state.runs.empty()) state.run_before_merge = state.runs.back().seq;
  state.position.passed.clear();
  if (state.position.step.empty()) return;
  if (!synced.conflicts.empty()) {
    HoldAt(state, kImplementStep,
           {kSynced, "the merge conflicts in " + Summarize(synced.conflicts)});
  } else if (was_done) {
    HoldAt(state, kReviewStep, {kSynced, "new commits were merged in, so the proofs have lapsed"});
  }
}

void Update(State& state, const FeedbackTaken& taken) {
  state.Progress::Apply(taken);
  state.position.Apply(engine::Parked{.stop = {kFeedback, "the pull request has open feedback"}});
}

void Update(State& state, const Rewound& rewound) {
  const Dispatched* run = state.FindRun(rewound.run);
  if (run == nullptr) return;
  state.tree = run->tree;
  state.conflicts = run->conflicts;
  if (run->role == role::kPlanner) {
    state.approval.reset();
    state.position = {};
    if (run->status == "ok" && run->outcome != kNoChangeNeeded)
      state.drafting = PhaseAfterPlanner(*run);
  } else if (!state.position.step.empty()) {
    const bool awaits_review = run->outcome == "done" || run->outcome == engine::kReady;
    HoldAt(state, awaits_review ? kReviewStep : kImplementStep,
           {kRewound, fmt::format("rewound to run {:03}", run->seq)});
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
  if (position.step.empty()) return Phase::kApproved;
  if (position.parked || awaited_limit) return Phase::kStopped;
  return position.finished ? Phase::kDone : Phase::kRunning;
}

std::optional<engine::Stop> State::stop() const {
  if (removed) return std::nullopt;
  if (position.parked) return position.parked->stop;
  if (awaited_limit) return awaited_limit;
  const auto planner = position.work.find(role::kPlanner);
  if (planner == position.work.end()) return std::nullopt;
  if (planner->second.signal != kNoChangeNeeded) return planner->second.failure;
  return engine::Stop{kNoChangeNeeded, planner->second.reason};
}

int State::round() const { return position.step.empty() ? 0 : position.Try(kRounds); }

int State::cap() const {
  if (position.limits.contains(kRounds)) return position.Limit(kRounds);
  return approval ? approval->rounds : 0;
}

bool State::needs_new_round() const {
  if (!position.parked) return false;
  const std::string& reason = position.parked->stop.reason;
  return reason == kCapReached || reason == kJudgeNeedsWork || reason == kFeedback;
}

bool State::only_reviews() const {
  return !created.orders.reviews.empty() && !pull &&
         std::ranges::count(runs, role::kImplementer, &Dispatched::role) == 0;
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
    return run.role == role && run.status == "ok";
  });
  return found == runs.rend() ? nullptr : &*found;
}

}  // namespace bottega::task
