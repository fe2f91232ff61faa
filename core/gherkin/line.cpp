#include "core/gherkin/line.hpp"

#include <array>

namespace bottega::gherkin {
namespace {

constexpr auto kSpaces = std::to_array<std::string_view>(
    {" ",      "\t",     "\v",     "\f",     "\u00A0", "\u1680", "\u2000", "\u2001",
     "\u2002", "\u2003", "\u2004", "\u2005", "\u2006", "\u2007", "\u2008", "\u2009",
     "\u200A", "\u2028", "\u2029", "\u202F", "\u205F", "\u3000", "\uFEFF"});

/// The size of the space that `text` starts with, or 0.
std::size_t LeadingSpace(std::string_view text) {
  for (const std::string_view space : kSpaces) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

std::size_t TrailingSpace(std::string_view text) {
  for (const std::string_view space : kSpaces) {
    if (text.ends_with(space)) return space.size();
  }
  return 0;
}

std::string_view TrimmedStart(std::string_view text) {
  while (const std::size_t size = LeadingSpace(text)) text.remove_prefix(size);
  return text;
}

bool HoldsSpace(std::string_view text) {
  return std::ranges::any_of(kSpaces, [&](auto space) { return Contains(text, space); });
}

/// A "#" after white space starts a comment; any other is part of a tag.
std::string_view WithoutComment(std::string_view tags) {
  for (auto at = tags.find('#'); at != std::string_view::npos; at = tags.find('#', at + 1)) {
    if (TrailingSpace(tags.substr(0, at)) > 0) return tags.substr(0, at);
  }
  return tags;
}

}  // namespace

Line::Line(std::string_view text)
    : rest_(TrimmedStart(text)), indent_(text.size() - rest_.size()) {}

std::string_view Line::TrimmedEnd(std::string_view text) {
  while (const std::size_t size = TrailingSpace(text)) text.remove_suffix(size);
  return text;
}

bool Line::StartsWithAny(const Strings& keywords) const {
  return std::ranges::any_of(keywords, [&](const auto& word) { return rest_.starts_with(word); });
}

std::optional<std::string_view> Line::TitleAfter(const Strings& keywords) const {
  const std::size_t colon = rest_.find(':');
  if (colon == std::string_view::npos || !Has(keywords, rest_.substr(0, colon))) return {};
  return Line(rest_.substr(colon + 1)).content();
}

std::optional<std::string_view> Line::Language() const {
  const std::size_t colon = rest_.find(':');
  if (!IsComment() || colon == std::string_view::npos) return {};
  if (Line(rest_.substr(1, colon - 1)).content() != "language") return {};
  const std::string_view code = Line(rest_.substr(colon + 1)).content();
  const auto belongs = [](unsigned char letter) {
    return std::isalpha(letter) != 0 || letter == '-' || letter == '_';
  };
  if (code.empty() || !std::ranges::all_of(code, belongs)) return {};
  return code;
}

std::string_view Line::Fence() const {
  const std::string_view start = rest_.substr(0, 3);
  return start == R"(""")" || start == "```" ? start : "";
}

std::optional<Strings> Line::Tags() const {
  Strings tags;
  for (const std::string& piece : Split(WithoutComment(rest_), '@')) {
    const std::string name(TrimmedEnd(piece));
    if (HoldsSpace(name)) return {};
    if (!name.empty()) tags.push_back("@" + name);
  }
  return tags;
}

std::size_t Line::CellCount() const {
  std::size_t cells = 0;
  for (std::size_t at = 1; at < rest_.size(); ++at) {
    if (rest_[at] == '|') ++cells;
    if (rest_[at] == '\\') ++at;
  }
  return cells;
}

}  // namespace bottega::gherkin
