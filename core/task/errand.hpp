#pragma once

#include "core/task/moves.hpp"
#include "core/task/task.hpp"

namespace bottega::task {

/// What a task's pull request asks for, if anything.
enum class Upkeep { kNone, kFeedback, kConflict };

/// Takes one task, turn by turn, as far as its orders let it go without a person.
class Errand {
 public:
  /// `on_run` hears of each dispatch. Refuses a task that another bottega holds.
  Errand(Run& run, const fs::path& directory, Upkeep upkeep,
         std::function<void(Task&, const Dispatched&)> on_run);

  Task& task() { return task_; }
  TurnEnd TakeTurn();

 private:
  void Begin();
  /// False when there is none to make.
  bool MakeMove();
  void Plan(const std::string& fault);
  void SetGoing(Move move);
  bool IsStopped();

  Task task_;
  Upkeep upkeep_;
  std::function<void(const Dispatched&)> on_run_;
  bool has_begun_ = false;
  bool has_turns_ = false;  ///< The last move left the node with work to do.
  bool lifts_stops_ = true;
  bool may_send_plan_back_ = false;
};

}  // namespace bottega::task
