#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <bottega/shell.hpp>

namespace bottega {

using sdk::ShellLine;
using sdk::ShellQuoted;
using Strings = std::vector<std::string>;

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

template <class Range, class Value>
bool Has(const Range& range, const Value& value) {
  return std::find(range.begin(), range.end(), value) != range.end();
}

inline void AddMissing(Strings& to, const Strings& more) {
  for (const std::string& one : more) {
    if (!Has(to, one)) to.push_back(one);
  }
}

inline bool IsNumber(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

bool Contains(std::string_view text, std::string_view part);
bool ContainsAny(std::string_view text, const Strings& parts);
std::string_view Trim(std::string_view text);
std::string_view TrimEnd(std::string_view text);
std::string Lowercase(std::string_view text);
/// Without letter case, in any script, and with one spelling of each accent: for comparing.
std::string Folded(std::string_view text);
std::string ReplaceAll(std::string_view text, std::string_view from, std::string_view to);

/// The pieces between separators. A separator at the very end starts no piece.
Strings Split(std::string_view text, char separator);
std::string Join(const Strings& pieces, std::string_view separator);
/// "a, b, c and 4 more", for messages.
std::string Summarize(const Strings& names);

/// Without a leading byte-order mark, and with "\n" for "\r\n" and "\r".
std::string Normalized(std::string_view text);

/// Refuses text that is not UTF-8 or holds a NUL, naming `name` and the line.
void RequireUtf8(std::string_view text, const std::string& name);
/// With U+FFFD for each byte that is not UTF-8.
std::string ValidUtf8(std::string_view text);
/// Valid UTF-8 with no escape sequence and no control character but tab and line feed.
std::string Printable(std::string_view text);
/// `text` without the "user:password@" of any web address in it.
std::string WithoutCredentials(std::string_view text);
/// Printable, with each run of white space as one space.
std::string OneLine(std::string_view text);
/// At most `size` bytes, cut between characters, then "…" if anything was cut.
std::string Clipped(std::string_view text, std::size_t size);

/// How many columns of a terminal one printable line takes.
std::size_t DisplayWidth(std::string_view line);
/// The longest start of it that takes no more than `columns`.
std::string_view FirstColumns(std::string_view line, std::size_t columns);

/// Lowercase ASCII letters and digits joined by hyphens; accents are dropped. May be empty.
std::string Slug(std::string_view text, std::size_t max_size);

/// Whether `word` is within two edits of `meant`, or is its start.
bool IsSlipFor(std::string_view word, std::string_view meant);
/// The candidate with the fewest edits from `word`.
std::string Nearest(std::string_view word, const Strings& candidates);

}  // namespace bottega
