#include "core/node/progress.hpp"

#include <utility>

#include "core/engine/route.hpp"

namespace bottega {
namespace {

template <class Transition>
void Fold(Progress& progress, const Transition& transition) {
  progress.position.Apply(transition);
}

void AddObjection(Progress& progress, const std::string& source, const std::string& reason) {
  constexpr std::size_t kMostObjections = 10;
  constexpr std::size_t kObjectionBytes = 240;
  Strings& all = progress.objections;
  const std::string objection = Clipped(OneLine(source + ": " + reason), kObjectionBytes);
  if (reason.empty() || Has(all, objection)) return;
  if (all.size() == kMostObjections) all.erase(all.begin());
  all.push_back(objection);
}

void Fold(Progress& progress, const engine::Parked& parked) {
  progress.position.Apply(parked);
  if (stop::Takes(parked.stop, stop::Cure::kFixBase)) progress.has_met_red_base = true;
}

/// Drops "ready" verdicts, so that every reviewer sees a note even when they run in sequence.
void LapseVerdicts(Progress& progress) {
  std::erase_if(progress.position.work,
                [](const auto& work) { return work.second.signal == engine::kReady; });
}

void NoteArrival(Progress& progress) {
  progress.has_unshown_note = progress.has_unseen_note = true;
  LapseVerdicts(progress);
}

void Fold(Progress& progress, const engine::WorkStarted& started) {
  progress.position.Apply(started);
  progress.highest_run = std::max(progress.highest_run, started.run);
  if (started.run != 0) progress.has_unshown_note = false;
}

void Fold(Progress& progress, const engine::WorkFinished& finished) {
  const auto started = progress.position.unfinished.extract(finished.worker);
  progress.position.Apply(finished);
  if (finished.cost_usd) progress.cost_usd = progress.cost_usd.value_or(0) + *finished.cost_usd;
  const std::string before = progress.tree;
  if (!finished.subject.empty()) progress.tree = finished.subject;
  if (finished.failure) return;
  if (finished.signal == engine::kNeedsWork) {
    progress.setbacks[finished.worker] = {.run = finished.run, .detail = finished.reason};
  } else {
    progress.setbacks.erase(finished.worker);
  }
  if (finished.run == 0) return;
  progress.last_runs[finished.worker] = finished.run;
  if (started)
    progress.performers[finished.worker] = {started.mapped().profile, started.mapped().model};
  progress.conflicts_were_seen = true;
  const bool is_verdict =
      finished.signal == engine::kReady || finished.signal == engine::kNeedsWork;
  if (is_verdict) progress.has_unseen_note = progress.has_unshown_note;
  if (progress.has_unseen_note) LapseVerdicts(progress);
  if (finished.subject.empty()) return;
  if (finished.signal.empty()) progress.was_left_as_it_was = finished.subject == before;
  if (!is_verdict) return;
  progress.verdicts[finished.worker] = finished;
  if (finished.signal == engine::kNeedsWork)
    AddObjection(progress, finished.worker, finished.reason);
  progress.findings_were_seen = true;
  if (finished.signal == engine::kReady)
    proof::Accept(progress.disclosure.findings, finished.accepts, finished.worker, finished.reason);
}

void Fold(Progress& progress, const engine::Proof& checked) {
  progress.checks.push_back(checked);
  const std::vector<engine::Finding> known = progress.disclosure.findings;
  progress.disclosure.Take(checked);
  for (const engine::Finding& finding : progress.disclosure.findings) {
    if (!finding.is_accepted() && !Has(known, finding)) progress.findings_were_seen = false;
  }
  if (checked.label == kPassedWithNoCi) progress.pull_has_no_ci = true;
  if (checked.floor == proof::kBaseTests) return;
  progress.position.Apply(checked);
  if (checked.refuses() && checked.label != proof::kNotTried) {
    progress.setbacks[checked.floor] = {.detail = checked.detail, .log = checked.log};
    AddObjection(progress, checked.floor, checked.detail);
  } else {
    progress.setbacks.erase(checked.floor);
  }
}

void Fold(Progress& progress, const ProofsLapsed& /*lapsed*/) {
  std::erase_if(progress.checks, [](const auto& checked) { return !checked.command.empty(); });
  progress.position.floors.clear();
  std::erase_if(progress.disclosure.findings, [](const auto& one) { return !one.is_accepted(); });
  progress.disclosure.remarks.clear();
  progress.was_left_as_it_was = false;
}

void Fold(Progress& progress, const Accepted& accepted) {
  proof::Accept(progress.disclosure.findings, accepted.names, accepted.by, accepted.reason);
}

void Fold(Progress& progress, const Noted& noted) {
  progress.notes.push_back(noted.text);
  NoteArrival(progress);
}

void Fold(Progress& progress, const NotedAbove& noted) {
  progress.notes_above = noted.digest;
  NoteArrival(progress);
}

void Fold(Progress& progress, const Synced& synced) {
  progress.base_commit = synced.base_commit;
  progress.tree = synced.tree;
  progress.conflicts = synced.conflicts;
  progress.was_left_as_it_was = false;
  progress.conflicts_were_seen = synced.conflicts.empty();
  progress.conflicts_follow_rewrite = synced.follows_rewrite;
  if (synced.follows_rewrite) progress.has_left_pull = true;
}

void Fold(Progress& progress, const FeedbackTaken& taken) { progress.feedback = taken; }

void Fold(Progress& /*progress*/, const Remarked& /*remarked*/) {}

void Fold(Progress& progress, const BudgetsReset& /*reset*/) { progress.position.spent.clear(); }

void Fold(Progress& progress, const PullForgotten& /*forgotten*/) { progress.pull.reset(); }

void Fold(Progress& progress, const FeedbackDropped& /*dropped*/) { progress.feedback = {}; }

void Fold(Progress& progress, const BaseForgotten& /*forgotten*/) {
  Fold(progress, Synced{});
  progress.position.floors.clear();  // A container's checks name no tree, so they cannot expire.
}

void Fold(Progress& progress, const Pushed& pushed) {
  progress.push = pushed;
  progress.tree = pushed.tree;
  progress.conflicts.clear();
}

void Fold(Progress& progress, const Proposed& proposed) {
  if (!progress.pull || progress.pull->commit != proposed.commit) progress.pull_has_no_ci = false;
  progress.pull = proposed;
  progress.has_left_pull = false;
  progress.tree = proposed.tree;
  progress.conflicts.clear();
  if (progress.position.parked) return;  // Stopped work has not answered its feedback yet.
  const FeedbackTaken answered = std::exchange(progress.feedback, {});
  std::ranges::copy(answered.marks, std::back_inserter(progress.answered_marks));
}

}  // namespace

void Progress::Apply(const NodeEvent& event) {
  std::visit([this](const auto& alternative) { Fold(*this, alternative); }, event);
}

}  // namespace bottega
