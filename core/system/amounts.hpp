#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>

namespace bottega {

/// "$1.20", "<$0.01", or "unknown", which is not nothing.
std::string MoneyText(std::optional<double> usd);
/// "950", "48.2k", "1.3M"
std::string CountText(std::int64_t count);

/// "1 test", "2 tests", "0.5 minutes"
std::string Counted(double count, std::string_view noun);
std::string Counted(std::integral auto count, std::string_view noun) {
  return Counted(static_cast<double>(count), noun);
}

}  // namespace bottega
