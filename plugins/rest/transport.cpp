#include "rest/transport.hpp"

#include <cctype>
#include <charconv>
#include <cstdlib>

namespace bottega::rest {

int TimeoutSeconds() {
  constexpr int kUsual = 60;
  constexpr int kLongest = 3600;
  const std::string setting = EnvironmentVariable("BOTTEGA_FORGE_TIMEOUT");
  if (setting.empty()) return kUsual;
  const std::int64_t seconds = NumberIn(setting).value_or(0);
  if (seconds >= 1 && seconds <= kLongest) return static_cast<int>(seconds);
  throw sdk::Error(BOTTEGA_INVALID,
                   "BOTTEGA_FORGE_TIMEOUT is \"" + setting + "\", not 1 to 3600 seconds",
                   "unset BOTTEGA_FORGE_TIMEOUT");
}

std::string EnvironmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::optional<std::int64_t> NumberIn(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

void ReadHeaderLine(std::string_view line, sdk::Variables& headers) {
  const std::size_t colon = line.find(':');
  if (colon == std::string_view::npos) return;
  std::string name(line.substr(0, colon));
  for (char& letter : name)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  std::string_view value =
      line.substr(std::min(line.find_first_not_of(' ', colon + 1), line.size()));
  headers[name] = value.substr(0, value.find_last_not_of(" \r\n") + 1);
}

std::string PercentEncoded(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string encoded;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (std::isalnum(byte) != 0 ||
        std::string_view("-._~").find(letter) != std::string_view::npos) {
      encoded += letter;
    } else {
      encoded += {'%', kDigits[byte / 16], kDigits[byte % 16]};
    }
  }
  return encoded;
}

}  // namespace bottega::rest
