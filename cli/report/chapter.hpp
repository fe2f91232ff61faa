#pragma once

#include "cli/report/parts.hpp"

namespace bottega::report {

/// Its timeline, papers, dispatches and change, each under a `heading` such as "h2".
Html ChapterBody(const overview::Chapter& chapter, const char* heading);

}  // namespace bottega::report
