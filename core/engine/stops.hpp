// The one table of what each stop reason means. Other code asks here, and compares no strings.
#pragma once

#include <span>
#include <string_view>

#include "core/engine/history.hpp"

/// The reasons that code uses; the others are in profiles/routes/. All are stored on disk, so never
/// rename one.
namespace bottega::stop {

inline constexpr const char* kAccountUnusable = "account-unusable";
inline constexpr const char* kRateLimited = "rate-limited";
inline constexpr const char* kBudgetReached = "budget-reached";
inline constexpr const char* kInterrupted = "interrupted";
inline constexpr const char* kDispatchFailed = "dispatch-failed";
inline constexpr const char* kTimeout = "timeout";
inline constexpr const char* kIdentityMismatch = "identity-mismatch";
inline constexpr const char* kLauncherFailed = "launcher-failed";
inline constexpr const char* kJobLost = "job-lost";
inline constexpr const char* kRoleModifiedWorktree = "role-modified-worktree";
inline constexpr const char* kAsked = "questions";
inline constexpr const char* kPlanIncomplete = "plan-incomplete";
inline constexpr const char* kNoChangeNeeded = "no-change-needed";
inline constexpr const char* kAttemptsExhausted = "attempts-exhausted";
inline constexpr const char* kNeedsAcceptance = "needs-acceptance";
inline constexpr const char* kFloorEscalated = "floor-escalated";
inline constexpr const char* kRedBase = "red-base";
inline constexpr const char* kSuiteRed = "suite-red";
inline constexpr const char* kTargetBroken = "target-broken";
inline constexpr const char* kFeedback = "feedback";
inline constexpr const char* kSynced = "synced";
inline constexpr const char* kPullClosed = "pull-closed";
inline constexpr const char* kRetargeted = "retargeted";
inline constexpr const char* kWatchTimeout = "watch-timeout";
inline constexpr const char* kNotLanded = "not-landed";
inline constexpr const char* kStoppedByPerson = "stopped";
inline constexpr const char* kPaused = "paused";
inline constexpr const char* kRewound = "rewound";
inline constexpr const char* kUnseenNote = "unseen-note";
inline constexpr const char* kNewSettings = "new-settings";
inline constexpr const char* kPlanModified = "plan-modified";
inline constexpr const char* kIssueClosed = "issue-closed";
inline constexpr const char* kStrayChildren = "stray-children";
inline constexpr const char* kDirectOntoTrunk = "direct-onto-trunk";
inline constexpr const char* kDiskFull = "disk-full";
inline constexpr const char* kRemoteAway = "remote-away";
inline constexpr const char* kTrackerAway = "tracker-away";
inline constexpr const char* kUnknownStep = "unknown-step";
inline constexpr const char* kCannotGoOn = "cannot-go-on";

enum class Fault { kWork, kPerson, kMachine, kAccount, kOutside };

enum class Lift {
  kNextRun,      ///< Any later run resumes the work, even an unattended one.
  kAfterRepair,  ///< A person starts the work again, after fixing the cause.
  kByDecision,   ///< A person has to decide about this work. A story escalates the scenario.
};

/// What it takes to go on.
enum class Cure {
  kRetry,              ///< The work goes on where it stopped.
  kRepeat,             ///< The agent was cut short, and runs again.
  kRepeatIfTransient,  ///< The agent failed, and runs again if its harness reports an outage.
  kNewRound,           ///< The work goes back to its author.
  kProve,              ///< The work has changed, and is checked and reviewed again.
  kAnswer,             ///< A note for the agent.
  kAnswerInFile,       ///< Answers below the agent's questions.
  kAccept,             ///< Accepted findings, or a note for another round.
  kApprove,            ///< A new approval of the plan.
  kReplan,             ///< Another answer from the planner.
  kDropOrReplan,       ///< The planner sees nothing to do: `rm`, or a note.
  kReadDiff,           ///< A look at the edits of an agent that was not allowed to edit.
  kFixSettings,        ///< A test command that can start. Changed settings need no consent then.
  kFixBase,            ///< A base whose tests load, or a note. The work stops for this only once.
  kFixTarget,          ///< Passing tests on the branch that the work is for.
  kRaiseBudget,
  kAwaitLimit,
  kRestore,    ///< A working account or disk, which all work needs. The whole session ends.
  kReconnect,  ///< A reachable remote or tracker.
  kNewPull,
  kSetMode,         ///< Another delivery or target for a campaign.
  kGatherChildren,  ///< Children that were added by hand join the tree.
};

struct StopKind {
  std::string_view reason;
  Fault fault;
  Lift lift;
  Cure cure;
  std::string_view advice;  ///< For a stop that has no hint of its own.
};

std::span<const StopKind> Kinds();
/// A reason that the table lacks counts as cannot-go-on.
const StopKind& KindOf(const engine::Stop& stop);

/// Whether `cure` is the cure for `stop`. False when there is no stop.
bool Takes(const std::optional<engine::Stop>& stop, Cure cure);
/// Whether the person asked for the stop, and so needs no notification.
bool IsAskedFor(const engine::Stop& stop);
std::string AdviceOn(const engine::Stop& stop);

}  // namespace bottega::stop
