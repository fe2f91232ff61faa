// `plan`
#pragma once

#include "core/task/task.hpp"

namespace bottega::task {

struct PlanOptions {
  std::string note;
  bool unattended = false;  ///< Nobody is there to answer questions.
  std::string fault;        ///< Why the planner's last answer is sent back.
  std::function<void(const Dispatched&)> on_run;
};

/// Gets the task ready for its planner's turns. A stopped one, given a note, loses its approval.
void BeginPlan(Task& task, const PlanOptions& options);

/// What the planner's last answer asked. Empty if nothing.
std::string OpenQuestions(Task& task);

/// Why that answer cannot be used, if the planner could do better. Otherwise empty.
std::string FaultInAnswer(Task& task, bool unattended);

/// Writes the user's answers under the questions.
void Answer(Task& task, const std::string& answers);

/// Keeps a note for every later role. An empty one is passed over.
void Note(Task& task, const std::string& note);

}  // namespace bottega::task
