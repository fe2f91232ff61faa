#pragma once

#include <functional>

#include "cli/command.hpp"
#include "core/task/loop.hpp"

namespace bottega::cli {

/// How the decisions along the way are made.
struct Conduct {
  bool approves = false;
  bool opens_pull_request = false;
  std::function<std::string()> answer;  ///< Empty when nobody can; gives "" to stop and think.
};

/// Takes a new task as far as `conduct` lets it, and gives the exit code.
int TakeThrough(Invocation& call, task::Task& task, const Conduct& conduct,
                const task::LoopOptions& options);

}  // namespace bottega::cli
