#include "core/results/steady_parts.hpp"

#include <algorithm>
#include <cctype>

#include "core/system/text.hpp"

namespace bottega::results {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kHexDigits = "0123456789abcdefABCDEF";

std::size_t RunOf(std::string_view characters, std::string_view text) {
  return std::min(text.find_first_not_of(characters), text.size());
}

bool IsInWord(std::string_view text, std::size_t at) {
  return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
}

/// In `form`, "9" is any digit and "f" any hexadecimal one.
bool StartsWithForm(std::string_view text, std::string_view form) {
  return std::ranges::equal(form, text.substr(0, form.size()), [](char wanted, char found) {
    if (wanted != '9' && wanted != 'f') return wanted == found;
    return (wanted == '9' ? kDigits : kHexDigits).find(found) != std::string_view::npos;
  });
}

// Each of these gives the size of what `text` starts with, or 0.

std::size_t UuidOrTime(std::string_view text) {
  for (const std::string_view form : {"ffffffff-ffff-ffff-ffff-ffffffffffff", "9999-99-99T99:99:99",
                                      "9999-99-99 99:99:99", "99:99:99", "9:99:99"}) {
    if (!StartsWithForm(text, form)) continue;
    const std::string_view rest = text.substr(form.size());
    return form.size() + (StartsWithForm(rest, ".9") ? 1 + RunOf(kDigits, rest.substr(1)) : 0);
  }
  return 0;
}

/// A long number: a hash, an address, or a time in seconds. A round one was chosen by a person.
std::size_t LongNumber(std::string_view text) {
  constexpr std::size_t kShortestHash = 7;
  constexpr std::size_t kDigitsOfEpochTime = 10;
  const std::size_t prefix = text.starts_with("0x") ? 2 : 0;
  const std::size_t size = RunOf(kHexDigits, text.substr(prefix));
  const bool is_round = size < kDigitsOfEpochTime && RunOf(kDigits, text) == size &&
                        text.substr(0, size).ends_with("000");
  return size < kShortestHash || is_round || IsInWord(text, prefix + size) ? 0 : prefix + size;
}

/// As a clock or a source of random numbers gives it.
std::size_t LongFraction(std::string_view text) {
  constexpr std::size_t kFewestDecimals = 6;
  const std::size_t whole = RunOf(kDigits, text);
  if (whole == 0 || !text.substr(whole).starts_with('.')) return 0;
  const std::size_t decimals = RunOf(kDigits, text.substr(whole + 1));
  return decimals < kFewestDecimals ? 0 : whole + 1 + decimals;
}

std::size_t Port(std::string_view before, std::string_view text) {
  const std::size_t size = RunOf(kDigits, text);
  if ((size != 4 && size != 5) || IsInWord(text, size)) return 0;
  const std::string_view word = before.substr(0, before.find_last_not_of(" =:_-#") + 1);
  return before.ends_with(':') || Lowercase(word).ends_with("port") ? size : 0;
}

std::size_t TemporaryPath(std::string_view text) {
  if (!text.starts_with('/')) return 0;
  const std::string_view path = text.substr(0, text.find_first_of(" '\"),]"));
  return Contains(path, "/tmp/") || Contains(path, "/tmp.") ? path.size() : 0;
}

std::size_t VaryingAt(std::string_view name, std::size_t at) {
  constexpr std::string_view kMasked = "[masked]";
  const std::string_view text = name.substr(at);
  if (text.starts_with(kMasked)) return kMasked.size();
  if (at > 0 && IsInWord(name, at - 1)) return 0;
  return std::max({UuidOrTime(text), LongNumber(text), LongFraction(text),
                   Port(name.substr(0, at), text), TemporaryPath(text)});
}

}  // namespace

std::vector<std::string_view> SteadyPartsOf(std::string_view name) {
  std::vector<std::string_view> parts;
  std::size_t start = 0;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t size = VaryingAt(name, at);
    if (size > 0) {
      parts.push_back(name.substr(start, at - start));
      start = at + size;
    }
    at += std::max<std::size_t>(size, 1);
  }
  parts.push_back(name.substr(start));
  return parts;
}

}  // namespace bottega::results
