#include "core/system/text.hpp"

#include <cstdlib>
#include <memory>
#include <numeric>
#include <utility>

#include <fmt/core.h>
#include <utf8proc.h>

#include "core/system/error.hpp"

namespace bottega {
namespace {

constexpr std::string_view kSpace = " \t\r\n";
constexpr std::string_view kReplacement = "\xEF\xBF\xBD";
constexpr int kInvalid = -1;

struct Character {
  int code;
  std::size_t size;
};

const utf8proc_uint8_t* BytesOf(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

bool IsAscii(char letter) { return static_cast<unsigned char>(letter) < 0x80; }

Character FirstCharacter(std::string_view text) {
  if (!text.empty() && IsAscii(text.front())) return {text.front(), 1};
  utf8proc_int32_t code = 0;
  const auto size = utf8proc_iterate(BytesOf(text), std::ssize(text), &code);
  return size > 0 ? Character{code, static_cast<std::size_t>(size)} : Character{kInvalid, 1};
}

bool IsControl(int code) {
  const bool reorders = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return (code < 0x20 && code != '\n' && code != '\t') || (code >= 0x7F && code < 0xA0) || reorders;
}

/// The length of the colour or cursor sequence that `text` starts with, or 0.
std::size_t EscapeSequenceSize(std::string_view text) {
  if (!text.starts_with("\x1b[")) return 0;
  const std::size_t last = text.find_first_not_of("0123456789;:?", 2);
  const bool complete = last != std::string_view::npos && text[last] >= '@' && text[last] <= '~';
  return complete ? last + 1 : 0;
}

bool IsAsciiAlphanumeric(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0;
}

/// `options` fold the case.
std::string Mapped(std::string_view text, int options) {
  if (std::ranges::all_of(text, IsAscii)) return Lowercase(text);
  utf8proc_uint8_t* mapped = nullptr;
  const auto size = utf8proc_map(BytesOf(text), std::ssize(text), &mapped,
                                 static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, std::free);
  return size < 0 ? std::string(text) : std::string(mapped, mapped + size);
}

std::string WithoutAccents(std::string_view text) {
  return Mapped(text,
                UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_STRIPMARK | UTF8PROC_CASEFOLD);
}

std::size_t WidthOf(Character character) {
  constexpr int kAsEmoji = 0xFE0F;  // It widens the narrow character before it.
  if (character.code == kAsEmoji || character.code == kInvalid) return 1;
  return static_cast<std::size_t>(utf8proc_charwidth(character.code));
}

std::size_t EditDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t substituted = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({substituted, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

bool Contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string_view TrimEnd(std::string_view text) {
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

bool ContainsAny(std::string_view text, const Strings& parts) {
  return std::ranges::any_of(parts, [&](const std::string& part) { return Contains(text, part); });
}

std::string_view Trim(std::string_view text) {
  text = TrimEnd(text);
  return text.substr(std::min(text.size(), text.find_first_not_of(kSpace)));
}

std::string Lowercase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return lower;
}

std::string Folded(std::string_view text) {
  return Mapped(text, UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD);
}

std::string ReplaceAll(std::string_view text, std::string_view from, std::string_view to) {
  if (from == to) return std::string(text);
  std::string replaced;
  replaced.reserve(text.size());
  for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    replaced.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  replaced.append(text);
  return replaced;
}

Strings Split(std::string_view text, char separator) {
  Strings pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(separator), text.size());
    pieces.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::string Join(const Strings& pieces, std::string_view separator) {
  std::string joined;
  for (const std::string& piece : pieces) {
    if (&piece != pieces.data()) joined += separator;
    joined += piece;
  }
  return joined;
}

std::string Summarize(const Strings& names) {
  constexpr std::ptrdiff_t kShown = 5;
  if (std::ssize(names) <= kShown) return Join(names, ", ");
  return fmt::format("{} and {} more", Join({names.begin(), names.begin() + kShown}, ", "),
                     std::ssize(names) - kShown);
}

std::string Normalized(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (!Contains(text, "\r")) return std::string(text);
  return ReplaceAll(ReplaceAll(text, "\r\n", "\n"), "\r", "\n");
}

void RequireUtf8(std::string_view text, const std::string& name) {
  int line = 1;
  while (!text.empty()) {
    const Character character = FirstCharacter(text);
    if (character.code == kInvalid || character.code == 0) {
      throw Refused(fmt::format("{} is not UTF-8 text (line {})", name, line),
                    "save it with the UTF-8 encoding, not UTF-16 or a legacy one");
    }
    if (character.code == '\n') ++line;
    text.remove_prefix(character.size);
  }
}

std::string ValidUtf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    const Character character = FirstCharacter(text);
    valid += character.code == kInvalid ? kReplacement : text.substr(0, character.size);
    text.remove_prefix(character.size);
  }
  return valid;
}

std::string Printable(std::string_view text) {
  std::string printable;
  printable.reserve(text.size());
  std::size_t clean = 0;  // Up to here, the text is copied in one piece.
  while (clean < text.size()) {
    const Character character = FirstCharacter(text.substr(clean));
    if (character.code != kInvalid && !IsControl(character.code)) {
      clean += character.size;
      continue;
    }
    printable.append(text.substr(0, clean)).append(character.code == kInvalid ? kReplacement : "");
    text.remove_prefix(std::exchange(clean, 0));
    text.remove_prefix(std::max(character.size, EscapeSequenceSize(text)));
  }
  printable.append(text);
  return printable;
}

std::string WithoutCredentials(std::string_view text) {
  std::string clean(text);
  for (const std::string_view scheme : {"http://", "https://"}) {
    for (auto at = clean.find(scheme); at != std::string::npos; at = clean.find(scheme, at + 1)) {
      const std::size_t start = at + scheme.size();
      const std::string authority = clean.substr(start, clean.find_first_of("/ \n", start) - start);
      clean.erase(start, authority.rfind('@') + 1);
    }
  }
  return clean;
}

std::string OneLine(std::string_view text) {
  std::string line;
  for (const char letter : Printable(text)) {
    if (!Has(kSpace, letter)) {
      line += letter;
    } else if (!line.ends_with(' ')) {
      line += ' ';
    }
  }
  return std::string(Trim(line));
}

std::string Clipped(std::string_view text, std::size_t size) {
  if (text.size() <= size) return std::string(text);
  while (size > 0 && (static_cast<unsigned char>(text[size]) & 0xC0U) == 0x80U) --size;
  return std::string(text.substr(0, size)) + "…";
}

std::size_t DisplayWidth(std::string_view line) {
  std::size_t width = 0;
  while (!line.empty()) {
    const Character character = FirstCharacter(line);
    width += WidthOf(character);
    line.remove_prefix(character.size);
  }
  return width;
}

std::string_view FirstColumns(std::string_view line, std::size_t columns) {
  std::size_t size = 0;
  for (std::size_t width = 0; size < line.size();) {
    const Character character = FirstCharacter(line.substr(size));
    width += WidthOf(character);
    if (width > columns) break;
    size += character.size;
  }
  return line.substr(0, size);
}

std::string Slug(std::string_view text, std::size_t max_size) {
  std::string slug;
  for (const char letter : Lowercase(WithoutAccents(text))) {
    if (IsAsciiAlphanumeric(letter)) {
      slug += letter;
    } else if (!slug.empty() && !slug.ends_with('-')) {
      slug += '-';
    }
  }
  if (slug.size() > max_size) slug.resize(std::min(slug.rfind('-', max_size), max_size));
  if (slug.ends_with('-')) slug.pop_back();
  return slug;
}

bool IsSlipFor(std::string_view word, std::string_view meant) {
  return meant.starts_with(word) || EditDistance(word, meant) <= 2;
}

std::string Nearest(std::string_view word, const Strings& candidates) {
  const std::string lower = Lowercase(word);
  // The first letter is the one least often mistyped, so it settles a tie.
  const auto distance = [&](const std::string& other) {
    return std::pair(EditDistance(lower, other), !other.starts_with(lower.substr(0, 1)));
  };
  const auto nearest = std::ranges::min_element(candidates, {}, distance);
  return nearest == candidates.end() ? "" : *nearest;
}

}  // namespace bottega
