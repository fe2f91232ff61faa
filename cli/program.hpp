#pragma once

#include "core/system/clock.hpp"

namespace bottega::cli {

/// The whole program, which waits only on `clock`. Gives the exit code.
int Main(int argc, char** argv, Clock& clock);

}  // namespace bottega::cli
