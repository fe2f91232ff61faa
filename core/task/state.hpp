// A task's state is its journal, folded. Nothing here touches the disk.
#pragma once

#include "core/engine/engine.hpp"
#include "core/node/progress.hpp"
#include "core/task/events.hpp"

namespace bottega::task {

/// The names in profiles/routes/task.json that the verbs need.
inline constexpr const char* kImplementStep = "implement";
inline constexpr const char* kReviewStep = "review";
inline constexpr const char* kJudgeStep = "judge";
inline constexpr const char* kRounds = "rounds";

inline constexpr const char* kCapReached = "cap-reached";
inline constexpr const char* kJudgeNeedsWork = "judge-needs-work";
inline constexpr const char* kPlanModified = "plan-modified";
inline constexpr const char* kPlanIncomplete = "plan-incomplete";
inline constexpr const char* kRewound = "rewound";
inline constexpr const char* kSynced = "synced";
inline constexpr const char* kNewSettings = "new-settings";
inline constexpr const char* kFeedback = "feedback";
inline constexpr const char* kUnseenNote = "unseen-note";

/// How a good planner run ends.
inline constexpr const char* kAskedQuestions = "questions";
inline constexpr const char* kWrotePlan = "planned";
inline constexpr const char* kNoChangeNeeded = "no-change-needed";  ///< Also a stop reason.

BOOST_DEFINE_ENUM_CLASS(Phase, kNew, kPlanning, kQuestions, kPlanned, kApproved, kRunning, kDone,
                        kStopped, kRemoved)

struct Dispatched {
  int seq = 0;
  std::string role;
  std::string profile;
  std::string model;
  std::string status = "running";     ///< Then "ok" or "failed".
  std::optional<std::string> signal;  ///< As the agent gave it.
  /// What it counted as: "done", a signal, "no-signal", a floor's refusal or a stop reason.
  std::string outcome;
  std::string reason;
  std::optional<double> cost_usd;
  std::int64_t duration_ms = 0;
  std::string tree;
  Strings conflicts;  ///< Those that were open when it started.
};
BOOST_DESCRIBE_STRUCT(Dispatched, (),
                      (seq, role, profile, model, status, signal, outcome, reason, cost_usd,
                       duration_ms, tree))

struct State : Progress {
  Created created;
  Phase drafting = Phase::kNew;  ///< The phase before approval.
  std::optional<Approved> approval;
  int highest_item = 0;
  std::vector<Dispatched> runs;
  std::optional<std::string> waiver;
  std::optional<engine::Stop> awaited_limit;  ///< While `--wait` sleeps, the task shows as stopped.
  int run_before_merge = 0;  ///< The last run before other people's commits were last merged in.
  std::optional<Removed> removed;
  bool is_branch_deleted = false;

  void Apply(const Event& event);

  Phase phase() const;
  std::optional<engine::Stop> stop() const;
  /// 0 before the first.
  int round() const;
  int cap() const;
  /// Whether resuming starts a new round, rather than repeating the role that stopped.
  bool needs_new_round() const;
  /// Whether it is a `review` in which no agent has changed anything.
  bool only_reviews() const;
  /// Empty when no role is due.
  std::string next_role() const;
  const Dispatched* FindRun(int seq) const;
  /// The last good run of the role.
  const Dispatched* LastRunOf(const std::string& role) const;
};

}  // namespace bottega::task
