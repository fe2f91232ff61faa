// `bottega plan`: asks the planner, and passes on the user's answers and notes.
#pragma once

#include "core/task/task.hpp"

namespace bottega::task {

/// Prepares the task for the planner's turns. A stopped task that is given a note loses its
/// approval. `fault` is why the planner's last answer is sent back. Unless someone `can_answer`,
/// the planner is told to ask nothing.
void BeginPlan(Task& task, const std::string& note, const std::string& fault, bool can_answer);

/// What the planner's last answer asked. Empty if nothing.
std::string OpenQuestions(Task& task);

/// Why the planner's last answer is unusable, if another try could fix that. Otherwise empty.
std::string FaultInAnswer(Task& task, bool unattended);

/// Writes the user's answers under the questions.
void Answer(Task& task, const std::string& answers);

/// Records a note for every later role. An empty note is ignored.
void Note(Task& task, const std::string& note);

}  // namespace bottega::task
