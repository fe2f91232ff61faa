#include "rest/log_tail.hpp"

#include <algorithm>
#include <bit>

namespace bottega::rest {
namespace {

bool IsContinuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

/// The bytes of the character that `text` starts with; 0 if it starts with none.
std::size_t CharacterSize(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80U) return 1;
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (lead < 0xC2U || lead > 0xF4U || text.size() < size) return 0;
  if (!std::ranges::all_of(text.substr(1, size - 1), IsContinuation)) return 0;
  const auto second = static_cast<unsigned char>(text[1]);
  const bool is_overlong = (lead == 0xE0U && second < 0xA0U) || (lead == 0xF0U && second < 0x90U);
  const bool is_surrogate = lead == 0xEDU && second >= 0xA0U;
  const bool is_past_unicode = lead == 0xF4U && second >= 0x90U;
  return is_overlong || is_surrogate || is_past_unicode ? 0 : size;
}

}  // namespace

std::string TailOf(std::string_view log, std::size_t most_bytes) {
  log.remove_prefix(log.size() - std::min(log.size(), most_bytes));
  while (!log.empty() && IsContinuation(log.front())) log.remove_prefix(1);
  std::string tail;
  while (!log.empty()) {
    const std::size_t size = CharacterSize(log);
    tail.append(size == 0 ? "?" : log.substr(0, size));
    log.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return tail;
}

}  // namespace bottega::rest
