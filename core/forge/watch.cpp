#include "core/forge/watch.hpp"

#include <cmath>

#include <fmt/core.h>

#include "core/system/amounts.hpp"

namespace bottega {
namespace {

EpochSeconds SecondsIn(double minutes) {
  return static_cast<EpochSeconds>(std::ceil(minutes * 60));
}

/// Takes out the threads on which nothing was said since their fix. Gives how many those were.
std::size_t DropAnsweredThreads(Discussion& discussion, const Strings& answered) {
  const Feedback open = FeedbackIn({.threads = discussion.threads}, answered);
  return std::erase_if(discussion.threads, [&](const sdk::Thread& thread) {
    return open.threads.contains(thread.id) && Has(answered, open.threads.at(thread.id));
  });
}

/// In words; empty if nothing. A plain comment is shown to the agent, and starts no fix.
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

Reading RefusalFor(const std::string& owed, const Feedback& feedback) {
  return {
      .answer = engine::Answer::kRefuse, .label = "feedback", .detail = owed, .feedback = feedback};
}

}  // namespace

Reading Watch::Look(const Forge& forge, const sdk::Pull& pull, const Strings& answered,
                    EpochSeconds now) {
  const auto checks = forge_.has_checks ? forge.ChecksOn(commit_) : std::vector<sdk::Check>();
  if (auto pending = AwaitChecks(checks, now)) return *pending;
  Discussion discussion = forge.RemarksOn(pull, forge_);
  if (auto pending = AwaitQuiet(discussion, now)) return *pending;
  discussion.failed_checks = forge.FailuresAmong(checks);
  Reading reading = Judge(pull, std::move(discussion), answered, now);
  reading.has_no_ci = reading.answer == engine::Answer::kPass && checks.empty();
  if (reading.has_no_ci && forge_.has_checks) {
    reading.detail += fmt::format("; no check appeared in {}, so the branch is taken to have no CI",
                                  Counted(rules_.checks_grace_minutes, "minute"));
  }
  return reading;
}

std::optional<Reading> Watch::AwaitChecks(const std::vector<sdk::Check>& checks,
                                          EpochSeconds now) const {
  const EpochSeconds grace_ends = began_ + SecondsIn(rules_.checks_grace_minutes);
  if (forge_.has_checks && checks.empty() && now < grace_ends) {
    return Pending("checks", "no check has appeared yet", now, grace_ends);
  }
  Strings running;
  for (const sdk::Check& check : checks) {
    if (check.state == sdk::CheckState::kPending) running.push_back(OneLine(check.name));
  }
  if (running.empty()) return std::nullopt;
  return Pending("checks", "checks are pending: " + Summarize(running), now);
}

std::optional<Reading> Watch::AwaitQuiet(const Discussion& discussion, EpochSeconds now) {
  if (!forge_.has_reviews && !forge_.has_checks) return std::nullopt;
  if (std::string activity = BotActivity(discussion); activity != activity_) {
    activity_ = std::move(activity);
    quiet_since_ = now;
  }
  const EpochSeconds window_ends = quiet_since_ + SecondsIn(rules_.idle_window_minutes);
  if (now >= window_ends) return std::nullopt;
  return Pending("bots",
                 fmt::format("bots have not been quiet for {} yet",
                             Counted(rules_.idle_window_minutes, "minute")),
                 now, window_ends);
}

Reading Watch::Judge(const sdk::Pull& pull, Discussion discussion, const Strings& answered,
                     EpochSeconds now) const {
  const std::size_t answered_threads = DropAnsweredThreads(discussion, answered);
  const Feedback feedback = FeedbackIn(discussion, answered);
  if (const std::string owed = WorkOwed(discussion, feedback, answered); !owed.empty())
    return RefusalFor(owed, feedback);
  if (const Strings objectors = Objectors(discussion); !objectors.empty()) {
    return Pending("review", "a request for changes by " + Summarize(objectors) + " still stands",
                   now);
  }
  if (answered_threads > 0 && forge_.can_resolve_threads) {
    return Pending("review", "a thread that was answered is open again", now);
  }
  if (pull.mergeability == sdk::Mergeability::kBlocked) {
    return Pending("blocked",
                   "the forge holds it up, as for a required approval, a check or a merge queue",
                   now);
  }
  if (pull.mergeability == sdk::Mergeability::kUnknown) {
    return Pending(kMergeabilityUnknown, "the forge is working out whether it can be merged", now);
  }
  return {engine::Answer::kPass, "passed",
          fmt::format("no check or review holds {} back", git::Abbreviated(commit_))};
}

Reading Watch::Pending(const std::string& label, const std::string& detail, EpochSeconds now,
                       std::optional<EpochSeconds> until) const {
  const EpochSeconds watch_ends = times_out_from_ + SecondsIn(rules_.watch_timeout_minutes);
  if (now < watch_ends) {
    return {engine::Answer::kPending, label, detail,
            std::min(until.value_or(watch_ends), watch_ends)};
  }
  return {engine::Answer::kEscalate, kWatchTimeout,
          fmt::format("after {}, {}", Counted(rules_.watch_timeout_minutes, "minute"), detail)};
}

std::optional<Reading> FateOf(const sdk::Pull& pull, const std::string& target) {
  if (pull.state == sdk::PullState::kClosed)
    return Reading{engine::Answer::kEscalate, kPullClosed,
                   pull.url + " was closed without a merge"};
  if (pull.base != target) {
    return Reading{engine::Answer::kEscalate, kRetargeted,
                   fmt::format("{} was aimed at {} instead of {}", pull.url, pull.base, target)};
  }
  if (pull.state == sdk::PullState::kOpen) return std::nullopt;
  return Reading{engine::Answer::kPass, "merged", pull.url + " is merged"};
}

Reading LookForWork(const Forge& forge, const sdk::Pull& pull, const Strings& answered) {
  Discussion discussion = forge.DiscussionOf(pull);
  DropAnsweredThreads(discussion, answered);
  const Feedback feedback = FeedbackIn(discussion, answered);
  const std::string owed = WorkOwed(discussion, feedback, answered);
  return owed.empty() ? AwaitingPerson(pull) : RefusalFor(owed, feedback);
}

Reading AwaitingPerson(const sdk::Pull& pull) {
  return {engine::Answer::kPending, kAwaitsPerson, "waiting for a person to merge " + pull.url};
}

EpochSeconds PollDelay(int looks, int watched) {
  constexpr EpochSeconds kFirst = 2;
  constexpr EpochSeconds kLongestAlone = 30;
  constexpr int kMostCounted = 10;
  const EpochSeconds longest = kLongestAlone * std::clamp(watched, 1, kMostCounted);
  EpochSeconds delay = kFirst;
  for (int look = 1; look < looks && delay < longest; ++look) delay *= 3;
  return std::min(delay, longest);
}

}  // namespace bottega
