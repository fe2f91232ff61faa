#pragma once

#include "cli/terminal/styled.hpp"
#include "core/system/clock.hpp"
#include "core/system/reporter.hpp"

namespace bottega::cli {

struct TimedActivity {
  Activity activity;
  std::int64_t seconds = 0;  ///< Since it began.
};

/// A line for each. In a narrow window, the tokens and the model make way for what it is doing.
std::vector<Styled> ActivityLines(const std::vector<TimedActivity>& activities, std::size_t columns,
                                  EpochSeconds now);

}  // namespace bottega::cli
