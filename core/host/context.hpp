#pragma once

#include "core/config/paths.hpp"
#include "core/host/plugins.hpp"
#include "core/system/clock.hpp"
#include "core/system/reporter.hpp"

namespace bottega {

/// What a command brings to the core.
struct Context {
  const Paths& paths;
  Plugins& plugins;
  Reporter& reporter;
  Clock& clock;
};

}  // namespace bottega
