// A task's state, computed by replaying its journal. Nothing here touches the disk.
#pragma once

#include "core/dispatch/receipt.hpp"
#include "core/engine/engine.hpp"
#include "core/node/next_move.hpp"
#include "core/node/progress.hpp"
#include "core/task/events.hpp"

namespace bottega::task {

/// The names in profiles/routes/task.json that the verbs need.
inline constexpr const char* kPlanStep = "plan";
inline constexpr const char* kApproveStep = "approve";
inline constexpr const char* kImplementStep = "implement";
inline constexpr const char* kReviewStep = "review";
inline constexpr const char* kJudgeStep = "judge";
inline constexpr const char* kRounds = "rounds";

inline constexpr const char* kWrotePlan = "planned";

BOOST_DEFINE_ENUM_CLASS(Phase, kNew, kPlanning, kQuestions, kPlanned, kApproved, kRunning, kDone,
                        kStopped, kRemoved)

struct Dispatched {
  int seq = 0;
  std::string role;
  std::string profile;
  std::string model;
  RunStatus status = RunStatus::kRunning;  ///< Then kOk or kFailed.
  std::optional<std::string> signal;       ///< As the agent gave it.
  /// The effective result: "done", a signal, "no-signal", a check's refusal or a stop reason.
  std::string outcome;
  std::string reason;
  std::optional<double> cost_usd;
  std::int64_t duration_ms = 0;
  std::string tree;
  Strings conflicts;  ///< The merge conflicts that were open when the run started.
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
  bool has_begun() const { return approval && position.step != kApproveStep; }
  bool has_implementer_run() const {
    return std::ranges::count(runs, role::kImplementer, &Dispatched::role) > 0;
  }
  Move next_move() const;
  /// 0 before the first round.
  int round() const;
  int cap() const;
  /// Whether resuming starts a new round, rather than repeating the role that stopped.
  bool needs_new_round() const;
  /// Whether the task is a `review` in which no agent has changed anything.
  bool only_reviews() const;
  /// Empty when no role is due.
  std::string next_role() const;
  const Dispatched* FindRun(int seq) const;
  /// The role's last successful run, or null.
  const Dispatched* LastRunOf(const std::string& role) const;
};

}  // namespace bottega::task
