#include "rest/times.hpp"

#include <array>
#include <ctime>

namespace bottega::rest {

std::int64_t SecondsOf(std::string_view time) {
  const std::string text(time);
  std::tm parts{};
  const char* rest = strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &parts);
  if (rest == nullptr) return 0;
  const std::size_t zone = text.find_first_of("Z+-", static_cast<std::size_t>(rest - text.data()));
  if (zone != std::string::npos) strptime(&text[zone], "%z", &parts);
  const std::int64_t offset = parts.tm_gmtoff;
  return timegm(&parts) - offset;
}

std::string UtcTime(std::int64_t seconds) {
  const std::time_t time = seconds;
  std::tm parts{};
  gmtime_r(&time, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

std::string InUtc(std::string_view time) {
  const std::int64_t seconds = SecondsOf(time);
  return seconds > 0 ? UtcTime(seconds) : "";
}

}  // namespace bottega::rest
