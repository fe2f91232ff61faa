// `plan`
#pragma once

#include "core/task/session.hpp"

namespace bottega::task {

struct PlanOptions {
  std::string note;
  bool unattended = false;  ///< Nobody is there to answer questions.
};

/// One planner dispatch. Gives the questions that it asked, if it did; the state tells the rest.
std::string Plan(Session& session, const PlanOptions& options);

/// Writes the user's answers under the questions.
void Answer(Session& session, const std::string& answers);

/// Keeps a note for every later role. An empty one is passed over.
void Note(Session& session, const std::string& note);

}  // namespace bottega::task
