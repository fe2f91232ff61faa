#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace bottega {

/// "$1.20", "<$0.01", or "unknown", which is not nothing.
std::string MoneyText(std::optional<double> usd);
/// "950", "48.2k", "1.3M"
std::string CountText(std::int64_t count);

}  // namespace bottega
