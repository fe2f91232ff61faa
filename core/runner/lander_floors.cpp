#include <fmt/core.h>

#include "core/floors/change.hpp"
#include "core/git/commits.hpp"
#include "core/landing/commit.hpp"
#include "core/landing/landed.hpp"
#include "core/runner/lander.hpp"

namespace bottega {

using engine::Answer;
using engine::FloorChecked;

std::optional<FloorChecked> Lander::Check(const std::string& floor) {
  if (floor == floors::kConflicts) return CheckConflicts();
  if (floor == "fixed") return CheckFixed();
  if (floor == landing::kPullFloor) return CheckPull();
  if (floor == landing::kLandedFloor) return CheckLanded();
  return std::nullopt;
}

FloorChecked Lander::CheckConflicts() {
  if (progress().conflicts_were_seen) {
    return floors::CheckConflicts(node_.workspace(), progress().base_commit);
  }
  return {floors::kConflicts, node_.workspace().Current().tree, Answer::kRefuse, "conflicts",
          "the merge conflicts in " + Summarize(progress().conflicts)};
}

// An agent's word that nothing needs changing settles no feedback.
FloorChecked Lander::CheckFixed() {
  constexpr std::size_t kAccountBytes = 1000;
  const std::string tree = node_.workspace().Current().tree;
  if (!progress().feedback.marks.empty() && tree == progress().pull->tree) {
    const std::string account =
        node_.MessageOf(progress().last_runs.at(landing::kFixer), landing::kFixer);
    return {"fixed", tree, Answer::kRefuse, "no-change",
            "nothing was changed for the feedback; the agent said: " +
                Clipped(OneLine(account), kAccountBytes)};
  }
  return {"fixed", tree, Answer::kPass, "passed", "the work was changed"};
}

FloorChecked Lander::CheckPull() {
  Crew& crew = node_.crew();
  const EpochSeconds now = crew.context().clock.Now();
  Reading reading;
  try {
    reading = ReadPull();
  } catch (const PluginError& error) {
    const bool is_away = error.status() == BOTTEGA_UNAVAILABLE && delivery_.outlasts_outage;
    if (!watch_ || (!is_away && error.status() != BOTTEGA_RATE_LIMITED)) throw;
    reading = watch_->Pending("forge", error.what(), now);
    if (reading.answer != Answer::kPending) throw;
  }

  const bool polls = reading.answer == Answer::kPending && reading.until;
  const int watched = crew.SetWatching(node_.label(), polls);
  if (polls) node_.LookAgainAt(std::min(now + PollDelay(++looks_, watched), *reading.until));
  const bool is_clear = reading.answer == Answer::kPass && reading.label == "passed";
  cleared_ = is_clear ? Head() : "";
  if (!reading.feedback.marks.empty()) {
    FeedbackTaken taken{crew.masker().Mask(reading.feedback.text), reading.feedback.marks};
    for (const auto& [thread, mark] : reading.feedback.threads) taken.threads.push_back(thread);
    node_.Store(taken);
    WarnOfStrangers(node_.reporter(), reading.feedback.ignored);
  }
  return {landing::kPullFloor, node_.workspace().Current().tree, reading.answer, reading.label,
          reading.detail};
}

Reading Lander::ReadPull() {
  const Proposed& proposed = *progress().pull;
  const sdk::Pull pull = delivery_.forge.GetPull(proposed.number);
  if (auto fate = FateOf(pull, delivery_.target)) return *fate;
  if (proposed.commit != Head() || HasUncommittedWork()) {
    return {Answer::kPass, "changed", "the worktree has work that was not pushed"};
  }
  if (may_merge()) return WatchOpen(pull);
  // A forge's word on conflicts may be stale, so git is asked too.
  if (pull.mergeability == sdk::Mergeability::kConflicting) {
    if (ForeignCommits()) return {Answer::kPass, "moved", "others have pushed to " + pull.url};
    if (!git::MergedTree(git(), TargetTip(), Head()))
      return {Answer::kPass, "conflicting", pull.url + " conflicts with " + delivery_.target};
  }
  return AwaitingPerson(pull);
}

Reading Lander::WatchOpen(const sdk::Pull& pull) {
  const EpochSeconds now = node_.crew().context().clock.Now();
  if (!watch_ || watch_->commit() != Head()) {
    watch_.emplace(delivery_.rules, delivery_.forge.Describe(), Head(), now);
    looks_ = 0;
    if (pull.draft && delivery_.opens_draft) {
      delivery_.forge.Edit(pull, {.draft = false});
      return WatchOpen(delivery_.forge.GetPull(pull.number));
    }
  }
  if (pull.head_commit != Head()) {
    if (ForeignCommits()) return {Answer::kPass, "moved", "others have pushed to " + pull.url};
    return watch_->Pending("forge", "the pull request does not show the last push yet", now);
  }
  if (pull.draft) return watch_->Pending("draft", "someone has made it a draft", now);
  return watch_->Look(delivery_.forge, pull, progress().answered_marks, now);
}

FloorChecked Lander::CheckLanded() {
  constexpr int kLooksForHistory = 3;
  FloorChecked checked{landing::kLandedFloor, progress().tree, Answer::kPass, "passed",
                       "the work is on " + delivery_.target};
  const Proposed& proposed = *progress().pull;
  if (delivery_.is_direct) {
    if (WasMerged()) return checked;
  } else {
    const sdk::Pull pull = delivery_.forge.GetPull(proposed.number);
    const std::string tip = TargetTip();
    if (HoldsMergeOf(git(), tip, pull) || HoldsWorkOf(git(), tip, proposed.commit)) return checked;
  }

  // A forge may be slow to show its own merge.
  const bool waits = ++misses_ <= kLooksForHistory;
  if (waits) node_.LookAgainAt(node_.crew().context().clock.Now() + PollDelay(misses_, 1));
  checked.answer = waits ? Answer::kPending : Answer::kEscalate;
  checked.label = "not-landed";
  checked.detail =
      fmt::format("the history of {} does not hold {}", delivery_.target,
                  delivery_.is_direct ? proposed.commit : "the merge of " + proposed.url);
  return checked;
}

}  // namespace bottega
