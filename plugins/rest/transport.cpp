#include "rest/transport.hpp"

#include <cctype>

namespace bottega::rest {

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
