// The part of the merge floor that the forge answers: checks, reviews, and bots going quiet.
#pragma once

#include "core/engine/history.hpp"
#include "core/forge/forge.hpp"
#include "core/system/clock.hpp"

namespace bottega {

inline constexpr const char* kWatchTimeout = "watch-timeout";
inline constexpr const char* kPullClosed = "pull-closed";
inline constexpr const char* kRetargeted = "retargeted";
inline constexpr const char* kMergeabilityUnknown = "mergeability";
/// The label of a floor that is pending until a person merges.
inline constexpr const char* kAwaitsPerson = "awaits-person";

struct Reading {
  engine::Answer answer = engine::Answer::kPending;
  std::string label;
  std::string detail;
  /// When a pending answer changes even if nothing happens on the forge.
  std::optional<EpochSeconds> until;
  Feedback feedback;       ///< What a refusal asks for.
  bool has_no_ci = false;  ///< Of a pass.
};

/// Nothing while it is open and aimed at `target`.
std::optional<Reading> FateOf(const sdk::Pull& pull, const std::string& target);
/// For a pull request that a person will merge: a refusal if a failed check, a request for changes
/// or an open thread asks for work, and else that it waits.
Reading LookForWork(const Forge& forge, const sdk::Pull& pull, const Strings& answered);

Reading AwaitingPerson(const sdk::Pull& pull);

/// One commit of one open pull request. Its timers live in memory: a new run starts them again.
class Watch {
 public:
  Watch(MergeRules rules, sdk::ForgeInfo forge, std::string commit, EpochSeconds now)
      : rules_(std::move(rules)),
        forge_(std::move(forge)),
        commit_(std::move(commit)),
        began_(now),
        times_out_from_(now) {}

  const std::string& commit() const { return commit_; }
  /// After a wait for something other than the forge: its time limit counts from `now`.
  void Prolong(EpochSeconds now) { times_out_from_ = now; }

  /// Asks the forge. `answered` holds the marks of feedback whose fix was pushed.
  Reading Look(const Forge& forge, const sdk::Pull& pull, const Strings& answered,
               EpochSeconds now);

  // The rules, which ask nobody.
  /// Nothing once the checks have all ended, or none is to be expected.
  std::optional<Reading> AwaitChecks(const std::vector<sdk::Check>& checks, EpochSeconds now) const;
  /// Nothing once bots have been quiet for the idle window.
  std::optional<Reading> AwaitQuiet(const Discussion& discussion, EpochSeconds now);
  Reading Judge(const sdk::Pull& pull, Discussion discussion, const Strings& answered,
                EpochSeconds now) const;
  /// Pending, or an escalation once the watch has lasted too long.
  Reading Pending(const std::string& label, const std::string& detail, EpochSeconds now,
                  std::optional<EpochSeconds> until = {}) const;

 private:
  MergeRules rules_;
  sdk::ForgeInfo forge_;
  std::string commit_;
  EpochSeconds began_;
  EpochSeconds times_out_from_;
  std::optional<std::string> activity_;
  EpochSeconds quiet_since_ = 0;
};

/// Seconds to wait after the `looks`-th look that found nothing new. The more pull requests are
/// watched, the longer the longest wait, so that together they cost about as much as one.
EpochSeconds PollDelay(int looks, int watched);

}  // namespace bottega
