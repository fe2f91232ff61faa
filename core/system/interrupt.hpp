#pragma once

#include "core/system/error.hpp"

namespace bottega {

/// From here on SIGINT, SIGTERM and SIGHUP ask bottega to stop in good order.
/// Under nohup, SIGHUP stays ignored.
void CatchInterrupts();

bool Interrupted();

/// Becomes readable, for good, once bottega is interrupted. -1 before CatchInterrupts.
int InterruptDescriptor();

Error InterruptedError();

}  // namespace bottega
