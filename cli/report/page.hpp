#pragma once

#include "core/overview/evidence.hpp"

namespace bottega::report {

/// One page that needs nothing else: it has no script, and may load nothing.
std::string PageOf(const overview::Evidence& evidence, const std::string& style_sheet,
                   const std::string& written_at);

}  // namespace bottega::report
