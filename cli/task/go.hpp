#pragma once

#include <functional>

#include "cli/command.hpp"
#include "core/task/loop.hpp"

namespace bottega::cli {

/// Who answers the planner. The task's orders settle the rest.
struct Conduct {
  std::function<std::string()> answer;  ///< Empty when nobody can; gives "" to stop and think.
};

/// Takes a new task as far as `conduct` lets it, and gives the exit code.
int TakeThrough(Invocation& call, task::Task& task, const Conduct& conduct,
                const task::LoopOptions& options);

}  // namespace bottega::cli
