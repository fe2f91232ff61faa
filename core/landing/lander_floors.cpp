#include <fmt/core.h>

#include "core/git/commits.hpp"
#include "core/landing/landed.hpp"
#include "core/landing/lander.hpp"
#include "core/landing/taking_feedback.hpp"

namespace bottega {

using engine::Answer;
using engine::Proof;

// An agent's word that nothing needs changing settles no feedback.
Proof Lander::CheckFixed() {
  constexpr std::size_t kAccountBytes = 1000;
  const std::string tree = node_.workspace().Current().tree;
  if (!progress().feedback.marks.empty() && tree == progress().pull->tree) {
    const std::string account =
        node_.MessageOf(progress().last_runs.at(landing::kFixer), landing::kFixer);
    return proof::Refusal("no-change", "nothing was changed for the feedback; the agent said: " +
                                           Clipped(OneLine(account), kAccountBytes));
  }
  return proof::Passed("the work was changed");
}

Proof Lander::CheckPull() {
  const EpochSeconds now = node_.context().clock.Now();
  Reading reading;
  try {
    reading = ReadPull();
  } catch (const PluginError& error) {
    const bool is_away = error.status() == BOTTEGA_UNAVAILABLE && node_.policy().outlasts_outage;
    if (!watch_ || (!is_away && error.status() != BOTTEGA_RATE_LIMITED)) throw;
    reading = watch_->Pending("forge", error.what(), now);
    if (reading.answer != Answer::kPending) throw;
  }

  const bool polls = reading.answer == Answer::kPending && reading.until;
  const int watched = node_.run().SetWatching(node_.label(), polls);
  if (polls) node_.LookAgainAt(std::min(now + PollDelay(++looks_, watched), *reading.until));
  const bool is_clear = reading.answer == Answer::kPass && reading.label == "passed";
  cleared_ = is_clear ? Head() : "";
  if (!reading.feedback.marks.empty()) {
    FeedbackTaken taken = TakeFeedback(node_, reading.feedback);
    for (const auto& [thread, mark] : reading.feedback.threads) taken.threads.push_back(thread);
    node_.Store(taken);
    WarnOfStrangers(node_.reporter(), reading.feedback.ignored);
  }
  return {.answer = reading.answer,
          .label = reading.has_no_ci ? kPassedWithNoCi : reading.label,
          .detail = reading.detail};
}

Reading Lander::ReadPull() {
  const Proposed& proposed = *progress().pull;
  const sdk::Pull pull = forge().GetPull(proposed.number);
  if (auto fate = FateOf(pull, target())) return *fate;
  if (proposed.commit != Head() || HasUncommittedWork()) {
    return {Answer::kPass, "changed", "the worktree has work that was not pushed"};
  }
  if (may_merge()) return WatchOpen(pull);
  // Whoever merges the pull request would bring the removed commits back.
  delivery_().follow_trunk();
  const std::string tip = TargetTip();
  if (LookAtRemote().IsBaseRewritten(tip))
    return {Answer::kPass, "moved", target() + " was rewritten"};
  // A forge's word on conflicts may be stale, so git is asked too.
  if (pull.mergeability == sdk::Mergeability::kConflicting) {
    if (HaveOthersPushed()) return {Answer::kPass, "moved", "others have pushed to " + pull.url};
    if (!git::MergedTree(git(), tip, Head()))
      return {Answer::kPass, "conflicting", pull.url + " conflicts with " + target()};
  }
  Reading reading = LookForWork(forge(), pull, progress().answered_marks);
  if (reading.answer != Answer::kRefuse || pull.head_commit == Head()) return reading;
  // The feedback is about another commit: a person's, or one from before the last push.
  if (HaveOthersPushed()) return {Answer::kPass, "moved", "others have pushed to " + pull.url};
  return AwaitingPerson(pull);
}

Reading Lander::WatchOpen(const sdk::Pull& pull) {
  const EpochSeconds now = node_.context().clock.Now();
  if (!watch_ || watch_->commit() != Head()) {
    watch_.emplace(delivery_().rules, forge().Describe(), Head(), now);
    looks_ = 0;
    if (pull.draft && delivery_().opens_draft) {
      forge().Edit(pull, {.draft = false});
      return WatchOpen(forge().GetPull(pull.number));
    }
  }
  if (pull.head_commit != Head()) {
    if (HaveOthersPushed()) return {Answer::kPass, "moved", "others have pushed to " + pull.url};
    return watch_->Pending("forge", "the pull request does not show the last push yet", now);
  }
  if (pull.draft) return watch_->Pending("draft", "someone has made it a draft", now);
  return watch_->Look(forge(), pull, progress().answered_marks, now);
}

Proof Lander::CheckLanded() {
  constexpr int kLooksForHistory = 3;
  const bool is_direct = delivery_().is_direct;
  bool has_landed = is_direct && WasMerged();
  if (!is_direct) {
    const sdk::Pull pull = forge().GetPull(progress().pull->number);
    const std::string tip = TipAfterLanding();
    has_landed = HoldsMergeOf(git(), tip, pull) ||
                 HoldsWorkOf(git(), tip, progress().pull->commit) ||
                 SurvivedRewrite(progress().pull->commit, tip);
  }
  if (has_landed && progress().had_no_ci())
    node_.reporter().Progress(fmt::format("it was merged into {} with no CI", target()));
  if (has_landed) return proof::Passed("the work is on " + target());

  // A forge may be slow to show its own merge.
  landed_at_.clear();
  const bool waits = ++misses_ <= kLooksForHistory;
  if (waits) node_.LookAgainAt(node_.context().clock.Now() + PollDelay(misses_, 1));
  const std::string missing =
      is_direct ? progress().push->commit : "the merge of " + progress().pull->url;
  return {.answer = waits ? Answer::kPending : Answer::kEscalate,
          .label = "not-landed",
          .detail = fmt::format("the history of {} does not hold {}", target(), missing)};
}

}  // namespace bottega
