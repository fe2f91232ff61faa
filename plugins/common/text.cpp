#include "common/text.hpp"

#include <random>

#include <bottega/service.hpp>

namespace bottega::common {

std::string CheckedTitle(const std::string& title) {
  if (title.find_first_not_of(" \t\r\n") != std::string::npos) return title;
  throw sdk::Error(BOTTEGA_INVALID, "the title is empty", "give a title");
}

std::string KeyOrRandom(const std::string& key) {
  if (!key.empty()) return sdk::CheckedKey(key);
  std::random_device random;
  return "once/" + std::to_string(random()) + "." + std::to_string(random());
}

std::string_view StartOf(std::string_view text, std::size_t bytes) {
  while (bytes > 1 && bytes < text.size() &&
         (static_cast<unsigned char>(text[bytes]) & 0xC0U) == 0x80U)
    --bytes;
  return text.substr(0, bytes);
}

std::string Checksum(std::string_view text) {
  std::uint64_t hash = 14695981039346656037U;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 1099511628211U;
  return std::to_string(hash);
}

}  // namespace bottega::common
