// `plan`
#pragma once

#include "core/task/task.hpp"

namespace bottega::task {

struct PlanOptions {
  std::string note;
  bool unattended = false;  ///< Nobody is there to answer questions.
};

/// One planner dispatch. Gives the questions that it asked, if it did; the state tells the rest.
std::string Plan(Task& task, const PlanOptions& options);

/// Writes the user's answers under the questions.
void Answer(Task& task, const std::string& answers);

/// Keeps a note for every later role. An empty one is passed over.
void Note(Task& task, const std::string& note);

}  // namespace bottega::task
