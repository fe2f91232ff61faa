// `run --all`: every task that can move, on the scheduler.
#pragma once

#include "core/task/driver.hpp"
#include "core/task/survey.hpp"

namespace bottega::task {

struct BacklogReport {
  std::vector<BacklogItem> left;  ///< The tasks that are not merged, in their final state.
  bool had_error = false;
};

/// Returns when no task can move or, under --watch, when stopped. An error stops only its own task.
BacklogReport RunBacklog(Session& session, Observer& observer);

}  // namespace bottega::task
