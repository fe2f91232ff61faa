#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "core/process/keeper.hpp"
#include "core/system/descriptor.hpp"

namespace bottega {

/// For a job that only carries the real one, which begins later and may be elsewhere.
struct RelayCommand {
  int input = -1;  ///< The relay's stdin, a socket. The real job stops when that ends.
  std::function<bool()> has_begun;  ///< No clock runs before this holds.
  double limit_seconds = 0;         ///< From then, until the relay is given up on.
};

struct Supervision {
  std::string_view input;
  Sink on_output;
  Sink on_error;            ///< If empty, stderr joins stdout.
  double idle_seconds = 0;  ///< Of silence before the job is ended. 0 for never.
  /// Says that the job has given its result; if that stands for `linger_seconds`, it is ended.
  std::function<bool()> has_finished;
  double linger_seconds = 10;
  int lock = -1;  ///< A descriptor that the keeper holds until the last process has gone.
  int stop = -1;  ///< A descriptor that ends the job once it is readable.
  std::optional<RelayCommand> relay;
};

/// Runs a job under a keeper and streams its output. When this returns or throws, or soon after
/// bottega dies, no process of the job is left.
Ending Supervise(const Job& job, const Supervision& supervision);

}  // namespace bottega
