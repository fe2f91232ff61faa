#pragma once

#include <bottega/plugin.h>

#include "core/system/reporter.hpp"
#include "core/system/text.hpp"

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

/// While it lasts, the programs that a plugin runs on this thread do not inherit these variables.
class WithheldVariables {
 public:
  explicit WithheldVariables(Strings names);
  WithheldVariables(const WithheldVariables&) = delete;
  WithheldVariables& operator=(const WithheldVariables&) = delete;
  ~WithheldVariables();
};

}  // namespace bottega
