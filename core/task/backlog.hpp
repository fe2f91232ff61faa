// `run --all`: every task that can move, on the scheduler.
#pragma once

#include "core/task/survey.hpp"

namespace bottega::task {

struct BacklogOptions {
  std::optional<int> max_open;
  bool watches = false;
  std::function<void(Task&, const Dispatched&)> on_run;
};

struct BacklogReport {
  std::vector<Prospect> left;  ///< All but the merged ones, as the run left them.
  bool had_error = false;
};

/// Returns when no task can move, or with `watches` when it is stopped. Whatever goes wrong for one
/// task stops only that task.
BacklogReport RunBacklog(Run& run, const BacklogOptions& options);

}  // namespace bottega::task
