// Decides whether a pull request may be merged: CI, reviews, and bots having gone quiet.
#pragma once

#include <bottega/json.hpp>

#include "core/engine/history.hpp"
#include "core/engine/stops.hpp"
#include "core/forge/forge.hpp"
#include "core/system/clock.hpp"

namespace bottega {

/// The state of a pull request. The names are stored as labels, so never rename one.
BOOST_DEFINE_ENUM_CLASS(PullOutcome, kPassed, kMerged, kMoved, kChanged,
                        kConflicting,  // The check passes.
                        kFeedback,     // The work needs a fix.
                        kPullClosed, kRetargeted, kWatchTimeout, kNotLanded,  // A person is needed.
                        kAwaitsPerson, kChecks, kBots, kReview, kBlocked, kMergeability, kForge,
                        kDraft)

struct PullStatus {
  PullOutcome outcome = PullOutcome::kAwaitsPerson;
  std::string detail;
  /// When a pending answer changes even if nothing happens on the forge.
  std::optional<EpochSeconds> until;
  Feedback feedback;       ///< What must be fixed, for kFeedback.
  bool has_no_ci = false;  ///< For kPassed: the commit has no CI checks.

  engine::Answer answer() const;
  engine::Proof proof() const {
    return {.answer = answer(), .label = sdk::NameOf(outcome), .detail = detail};
  }
};

/// Whether a floor is pending until a person merges.
bool AwaitsPerson(const engine::Proof& proof);

/// Whether the pull request was closed, retargeted or merged. Nothing if none of those.
std::optional<PullStatus> FateOf(const sdk::Pull& pull, const std::string& target);

/// What bottega last pushed to a pull request.
struct PushedWork {
  std::string target;
  std::string commit;
  Strings answered;  ///< The marks of feedback whose fix was pushed.
  // The callbacks may fetch, so ReadPull calls one only when its answer matters.
  std::function<std::string()> target_tip;
  std::function<bool()> have_others_pushed;
};

/// The status of a pull request that a person will merge: whether it needs any work.
PullStatus ReadPull(const Forge& forge, const git::Git& git, const sdk::Pull& pull,
                    const PushedWork& work);

PullStatus MovedByOthers(const sdk::Pull& pull);

/// Watches one commit of an open pull request. The timers are in memory, and restart with bottega.
class Watch {
 public:
  Watch(MergeRules rules, sdk::ForgeInfo forge, std::string commit, EpochSeconds now)
      : rules_(std::move(rules)),
        forge_(std::move(forge)),
        commit_(std::move(commit)),
        began_(now),
        times_out_from_(now) {}

  const std::string& commit() const { return commit_; }
  /// Restarts the time limit from `now`, after a wait for something other than the forge.
  void Prolong(EpochSeconds now) { times_out_from_ = now; }

  /// Asks the forge. `answered` holds the marks of feedback whose fix was pushed.
  PullStatus Look(const Forge& forge, const sdk::Pull& pull, const Strings& answered,
                  EpochSeconds now);

  /// Pending, or an escalation once the watch has lasted too long.
  PullStatus Pending(PullOutcome outcome, const std::string& detail, EpochSeconds now,
                     std::optional<EpochSeconds> until = {}) const;

 private:
  // The rules behind Look. They do not call the forge.
  /// Nothing once the checks have all ended, or none is to be expected.
  std::optional<PullStatus> AwaitChecks(const std::vector<sdk::Check>& checks,
                                        EpochSeconds now) const;
  /// Nothing once bots have been quiet for the idle window.
  std::optional<PullStatus> AwaitQuiet(const Discussion& discussion, EpochSeconds now);
  PullStatus Judge(const sdk::Pull& pull, Discussion discussion, const Strings& answered,
                   EpochSeconds now) const;

  MergeRules rules_;
  sdk::ForgeInfo forge_;
  std::string commit_;
  EpochSeconds began_;
  EpochSeconds times_out_from_;
  std::optional<std::string> activity_;
  EpochSeconds quiet_since_ = 0;
};

}  // namespace bottega
