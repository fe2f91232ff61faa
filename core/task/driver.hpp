// The one way in which a task moves on: for `go`, for the single verbs and for `run --all`.
#pragma once

#include "core/task/approval.hpp"
#include "core/task/loop.hpp"
#include "core/task/pull_request.hpp"

namespace bottega::task {

/// Receives a TaskDriver's progress.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void RunEnded(Task& task, const Dispatched& run) = 0;
  virtual void PlanSentBack(const std::string& /*fault*/) {}
  virtual void PlannerAnswered(Task& /*task*/) {}
  virtual void PlanApproved(Task& /*task*/, const ApprovalReport& /*report*/) {}
  virtual void LoopFinished(Task& /*task*/) {}
  virtual void PullOpened(Task& task, const PullReport& report) = 0;
};

struct DriveOptions {
  LoopOptions loop;  ///< `note` and `accept` apply to the first move only.
  bool goes_past_plan = true;
  bool can_answer = false;  ///< A person is there for the planner's questions.
  bool draft = false;
  std::string title;  ///< A new title for the pull request.
};

/// Makes the move `first`, and then each one that needs no person.
class TaskDriver {
 public:
  TaskDriver(Task& task, Verb first, DriveOptions options, Observer& observer);

  TurnEnd TakeTurn();
  /// Gives the task turns until it can go no further. Returns the stop or interrupt, if any.
  std::optional<engine::Stop> RunToRest();
  /// Parks a task that the session ends in mid-work. Returns false if it was not in mid-work.
  bool ParkAsInterrupted();

 private:
  /// Starts the current move. Returns whether the node needs turns to complete it.
  bool Begin();
  Verb FollowingVerb();
  bool IsStopped();

  Task& task_;
  Verb verb_;
  DriveOptions options_;
  Observer& observer_;
  bool wants_pull_;
  bool has_turns_ = false;
  bool has_waited_ = false;
  bool has_pushed_ = false;
  std::string fault_;  ///< Why the planner's last answer was sent back.
};

}  // namespace bottega::task
