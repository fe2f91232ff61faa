#pragma once

#include <functional>
#include <string_view>

#include "core/system/descriptor.hpp"
#include "core/system/keeper.hpp"

namespace bottega {

struct Supervision {
  std::string_view input;
  Sink on_output;
  Sink on_error;            ///< If empty, stderr joins stdout.
  double idle_seconds = 0;  ///< Of silence before the job is ended. 0 for never.
  /// Says that the job has given its result; if that stands for `linger_seconds`, it is ended.
  std::function<bool()> has_finished;
  double linger_seconds = 10;
  int lock = -1;  ///< A descriptor that the keeper holds until the last process has gone.
};

/// Runs a job under a keeper and streams its output. When this returns or throws, or soon after
/// bottega dies, no process of the job is left.
Ending Supervise(const Job& job, const Supervision& supervision);

}  // namespace bottega
