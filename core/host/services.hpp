#pragma once

#include <bottega/plugin.h>

#include "core/system/reporter.hpp"

namespace bottega {

/// What the host lends to a plugin. `reporter` must outlive it.
bottega_host LentServices(Reporter& reporter);

/// While it lasts, a plugin that was called on this thread is told to stop after `seconds`.
class CallDeadline {
 public:
  explicit CallDeadline(double seconds);
  CallDeadline(const CallDeadline&) = delete;
  CallDeadline& operator=(const CallDeadline&) = delete;
  ~CallDeadline();
};

}  // namespace bottega
