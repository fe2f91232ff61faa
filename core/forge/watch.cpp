#include "core/forge/watch.hpp"

#include <cmath>

#include <fmt/core.h>

#include "core/git/commits.hpp"
#include "core/system/amounts.hpp"

namespace bottega {
namespace {

EpochSeconds SecondsIn(double minutes) {
  return static_cast<EpochSeconds>(std::ceil(minutes * 60));
}

/// Removes the threads that have had no reply since their fix. Returns how many it removed.
std::size_t DropAnsweredThreads(Discussion& discussion, const Strings& answered) {
  const Feedback open = FeedbackIn({.threads = discussion.threads}, answered);
  return std::erase_if(discussion.threads, [&](const sdk::Thread& thread) {
    return open.threads.contains(thread.id) && Has(answered, open.threads.at(thread.id));
  });
}

/// Describes what needs fixing; empty if nothing. A plain comment alone starts no fix.
std::string WorkOwed(const Discussion& discussion, const Feedback& feedback,
                     const Strings& answered) {
  Strings owed;
  for (const FailedCheck& failed : discussion.failed_checks) {
    owed.push_back(fmt::format("the check {} failed", OneLine(failed.check.name)));
  }
  const auto is_new = [&](const std::string& mark) { return !Has(answered, mark); };
  if (std::ranges::any_of(feedback.change_requests, is_new)) {
    owed.emplace_back("changes were requested");
  }
  if (!feedback.threads.empty()) {
    owed.push_back(fmt::format("it has {}", Counted(feedback.threads.size(), "unresolved thread")));
  }
  return Summarize(owed);
}

PullStatus RefusalFor(const std::string& owed, const Feedback& feedback) {
  return {.outcome = PullOutcome::kFeedback, .detail = owed, .feedback = feedback};
}

}  // namespace

PullStatus Watch::Look(const Forge& forge, const sdk::Pull& pull, const Strings& answered,
                       EpochSeconds now) {
  const auto checks = forge_.has_checks ? forge.ChecksOn(commit_) : std::vector<sdk::Check>();
  if (auto pending = AwaitChecks(checks, now)) return *pending;
  Discussion discussion = forge.RemarksOn(pull, forge_);
  if (auto pending = AwaitQuiet(discussion, now)) return *pending;
  discussion.failed_checks = forge.FailuresAmong(checks);
  PullStatus status = Judge(pull, std::move(discussion), answered, now);
  status.has_no_ci = status.outcome == PullOutcome::kPassed && checks.empty();
  if (status.has_no_ci && forge_.has_checks) {
    status.detail += fmt::format("; no check appeared in {}, so the branch is taken to have no CI",
                                 Counted(rules_.checks_grace_minutes, "minute"));
  }
  return status;
}

std::optional<PullStatus> Watch::AwaitChecks(const std::vector<sdk::Check>& checks,
                                             EpochSeconds now) const {
  const EpochSeconds grace_ends = began_ + SecondsIn(rules_.checks_grace_minutes);
  if (forge_.has_checks && checks.empty() && now < grace_ends) {
    return Pending(PullOutcome::kChecks, "no check has appeared yet", now, grace_ends);
  }
  Strings running;
  for (const sdk::Check& check : checks) {
    if (check.state == sdk::CheckState::kPending) running.push_back(OneLine(check.name));
  }
  if (running.empty()) return std::nullopt;
  return Pending(PullOutcome::kChecks, "checks are pending: " + Summarize(running), now);
}

std::optional<PullStatus> Watch::AwaitQuiet(const Discussion& discussion, EpochSeconds now) {
  if (!forge_.has_reviews && !forge_.has_checks) return std::nullopt;
  if (std::string activity = BotActivity(discussion); activity != activity_) {
    activity_ = std::move(activity);
    quiet_since_ = now;
  }
  const EpochSeconds window_ends = quiet_since_ + SecondsIn(rules_.idle_window_minutes);
  if (now >= window_ends) return std::nullopt;
  return Pending(PullOutcome::kBots,
                 fmt::format("bots have not been quiet for {} yet",
                             Counted(rules_.idle_window_minutes, "minute")),
                 now, window_ends);
}

PullStatus Watch::Judge(const sdk::Pull& pull, Discussion discussion, const Strings& answered,
                        EpochSeconds now) const {
  const std::size_t answered_threads = DropAnsweredThreads(discussion, answered);
  const Feedback feedback = FeedbackIn(discussion, answered);
  if (const std::string owed = WorkOwed(discussion, feedback, answered); !owed.empty())
    return RefusalFor(owed, feedback);
  if (const Strings objectors = Objectors(discussion); !objectors.empty()) {
    return Pending(PullOutcome::kReview,
                   "a request for changes by " + Summarize(objectors) + " still stands", now);
  }
  if (answered_threads > 0 && forge_.can_resolve_threads) {
    return Pending(PullOutcome::kReview, "a thread that was answered is open again", now);
  }
  if (pull.mergeability == sdk::Mergeability::kBlocked) {
    return Pending(PullOutcome::kBlocked,
                   "the forge holds it up, as for a required approval, a check or a merge queue",
                   now);
  }
  if (pull.mergeability == sdk::Mergeability::kUnknown) {
    return Pending(PullOutcome::kMergeability, "the forge is working out whether it can be merged",
                   now);
  }
  return {PullOutcome::kPassed,
          fmt::format("no check or review holds {} back", git::Abbreviated(commit_))};
}

PullStatus Watch::Pending(PullOutcome outcome, const std::string& detail, EpochSeconds now,
                          std::optional<EpochSeconds> until) const {
  const EpochSeconds watch_ends = times_out_from_ + SecondsIn(rules_.watch_timeout_minutes);
  if (now < watch_ends) {
    return {outcome, detail, std::min(until.value_or(watch_ends), watch_ends)};
  }
  return {PullOutcome::kWatchTimeout,
          fmt::format("after {}, {}", Counted(rules_.watch_timeout_minutes, "minute"), detail)};
}

std::optional<PullStatus> FateOf(const sdk::Pull& pull, const std::string& target) {
  if (pull.state == sdk::PullState::kClosed)
    return PullStatus{PullOutcome::kPullClosed, pull.url + " was closed without a merge"};
  if (pull.base != target) {
    return PullStatus{PullOutcome::kRetargeted,
                      fmt::format("{} was aimed at {} instead of {}", pull.url, pull.base, target)};
  }
  if (pull.state == sdk::PullState::kOpen) return std::nullopt;
  return PullStatus{PullOutcome::kMerged, pull.url + " is merged"};
}

PullStatus ReadPull(const Forge& forge, const git::Git& git, const sdk::Pull& pull,
                    const PushedWork& work) {
  if (auto fate = FateOf(pull, work.target)) return *fate;
  Discussion discussion = forge.DiscussionOf(pull);
  DropAnsweredThreads(discussion, work.answered);
  const Feedback feedback = FeedbackIn(discussion, work.answered);
  const std::string owed = WorkOwed(discussion, feedback, work.answered);

  const bool is_current = pull.head_commit == work.commit;
  const bool may_conflict = pull.mergeability == sdk::Mergeability::kConflicting;
  if ((may_conflict || (!owed.empty() && !is_current)) && work.have_others_pushed())
    return MovedByOthers(pull);
  // Feedback on a commit from before the last push may be out of date.
  const bool has_feedback = !owed.empty() && is_current;
  // The forge's conflict flag may be stale, so git is asked. Conflicts are fixed before feedback.
  if ((may_conflict || has_feedback) && !git::MergedTree(git, work.target_tip(), work.commit))
    return {PullOutcome::kConflicting, pull.url + " conflicts with " + work.target};
  if (has_feedback) return RefusalFor(owed, feedback);
  return {PullOutcome::kAwaitsPerson, "waiting for a person to merge " + pull.url};
}

PullStatus MovedByOthers(const sdk::Pull& pull) {
  return {PullOutcome::kMoved, "others have pushed to " + pull.url};
}

engine::Answer PullStatus::answer() const {
  if (outcome == PullOutcome::kFeedback) return engine::Answer::kRefuse;
  if (outcome < PullOutcome::kFeedback) return engine::Answer::kPass;
  return outcome < PullOutcome::kAwaitsPerson ? engine::Answer::kEscalate
                                              : engine::Answer::kPending;
}

bool AwaitsPerson(const engine::Proof& proof) {
  return proof.label == sdk::NameOf(PullOutcome::kAwaitsPerson);
}

}  // namespace bottega
