#include "core/engine/stops.hpp"

#include <algorithm>
#include <array>

namespace bottega::stop {
namespace {

using enum Fault;
using enum Lift;
using enum Cure;

constexpr std::array kKinds{
    // Agents.
    StopKind{kAccountUnusable, kAccount, kNextRun, kRestore,
             "sign the agent in, or add credit to its account"},
    StopKind{kRateLimited, kAccount, kNextRun, kAwaitLimit},
    StopKind{kBudgetReached, kAccount, kNextRun, kRaiseBudget,
             "to keep a limit, give a larger --budget"},
    StopKind{kInterrupted, kMachine, kNextRun, kRepeat},
    StopKind{kDispatchFailed, kMachine, kAfterRepair, kRepeatIfTransient},
    StopKind{kTimeout, kMachine, kAfterRepair, kRetry},
    StopKind{kIdentityMismatch, kMachine, kAfterRepair, kRetry},
    StopKind{kLauncherFailed, kMachine, kAfterRepair, kRetry},
    StopKind{kJobLost, kMachine, kByDecision, kRetry},
    StopKind{kRoleModifiedWorktree, kWork, kAfterRepair, kReadDiff},
    StopKind{"blocked", kWork, kByDecision, kAnswer},
    StopKind{kAsked, kWork, kByDecision, kAnswerInFile},
    StopKind{kPlanIncomplete, kWork, kAfterRepair, kReplan},
    StopKind{kNoChangeNeeded, kWork, kByDecision, kDropOrReplan},
    // Checks and reviews.
    StopKind{"needs-work", kWork, kAfterRepair, kRetry},
    StopKind{"cap-reached", kWork, kByDecision, kNewRound},
    StopKind{"judge-needs-work", kWork, kByDecision, kNewRound},
    StopKind{kAttemptsExhausted, kWork, kByDecision, kNewRound},
    StopKind{"fixes-exhausted", kWork, kByDecision, kRetry},
    StopKind{kNeedsAcceptance, kWork, kByDecision, kAccept},
    StopKind{kFloorEscalated, kMachine, kAfterRepair, kFixSettings,
             "correct the command in bottega.json"},
    StopKind{kRedBase, kWork, kAfterRepair, kFixBase},
    StopKind{kSuiteRed, kWork, kAfterRepair, kFixTarget,
             "push a fix to the branch whose tests fail"},
    StopKind{kTargetBroken, kWork, kAfterRepair, kRetry},
    // Pull requests and merges.
    StopKind{kFeedback, kOutside, kNextRun, kNewRound},
    StopKind{kSynced, kOutside, kNextRun, kProve},
    StopKind{kPullClosed, kPerson, kByDecision, kNewPull},
    StopKind{kRetargeted, kPerson, kByDecision, kRetry,
             "point the pull request at its branch again"},
    StopKind{kWatchTimeout, kOutside, kByDecision, kRetry},
    StopKind{"merge-refused", kOutside, kByDecision, kRetry},
    StopKind{kNotLanded, kOutside, kByDecision, kRetry},
    StopKind{"keeps-changing", kOutside, kByDecision, kRetry},
    StopKind{"target-keeps-moving", kOutside, kByDecision, kRetry},
    // People.
    StopKind{kStoppedByPerson, kPerson, kAfterRepair, kRetry},
    StopKind{kPaused, kPerson, kNextRun, kRetry},
    StopKind{kRewound, kPerson, kAfterRepair, kRetry},
    StopKind{kUnseenNote, kPerson, kNextRun, kRetry},
    StopKind{kNewSettings, kPerson, kAfterRepair, kProve},
    StopKind{kPlanModified, kPerson, kByDecision, kApprove},
    StopKind{kIssueClosed, kPerson, kByDecision, kRetry},
    StopKind{kStrayChildren, kPerson, kByDecision, kGatherChildren},
    StopKind{kDirectOntoTrunk, kPerson, kByDecision, kSetMode},
    // bottega itself.
    StopKind{kDiskFull, kMachine, kNextRun, kRestore},
    StopKind{kRemoteAway, kMachine, kNextRun, kReconnect},
    StopKind{kTrackerAway, kMachine, kNextRun, kReconnect},
    StopKind{kUnknownStep, kMachine, kAfterRepair, kRetry},
    StopKind{kCannotGoOn, kMachine, kAfterRepair, kRetry},
};

}  // namespace

std::span<const StopKind> Kinds() { return kKinds; }

const StopKind& KindOf(const engine::Stop& stop) {
  const auto* kind = std::ranges::find(kKinds, stop.reason, &StopKind::reason);
  return kind == kKinds.end() ? kKinds.back() : *kind;
}

bool Takes(const std::optional<engine::Stop>& stop, Cure cure) {
  return stop && KindOf(*stop).cure == cure;
}

bool IsAskedFor(const engine::Stop& stop) {
  return KindOf(stop).fault == kPerson && KindOf(stop).lift != kByDecision;
}

std::string AdviceOn(const engine::Stop& stop) {
  return stop.hint.empty() ? std::string(KindOf(stop).advice) : stop.hint;
}

}  // namespace bottega::stop
