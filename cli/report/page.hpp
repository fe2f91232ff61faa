#pragma once

#include "core/overview/report.hpp"

namespace bottega::report {

/// One page that needs nothing else: it has no script, and may load nothing.
std::string PageOf(const overview::Report& report, const std::string& style_sheet,
                   const std::string& written_at);

}  // namespace bottega::report
