#include "core/system/amounts.hpp"

#include <fmt/core.h>

namespace bottega {

std::string MoneyText(std::optional<double> usd) {
  constexpr double kHalfCent = 0.005;
  if (!usd) return "unknown";
  return *usd > 0 && *usd < kHalfCent ? "<$0.01" : fmt::format("${:.2f}", *usd);
}

std::string CountText(std::int64_t count) {
  const auto amount = static_cast<double>(count);
  if (count < 1000) return std::to_string(count);
  return count < 999'950 ? fmt::format("{:.1f}k", amount / 1e3)
                         : fmt::format("{:.1f}M", amount / 1e6);
}

std::string Counted(double count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace bottega
