#include "core/markdown/outline.hpp"

#include <optional>

#include "core/system/lines.hpp"
#include "core/system/text.hpp"

namespace bottega::markdown {
namespace {

constexpr auto kNone = std::string_view::npos;

std::size_t PastByteOrderMark(std::string_view text) {
  return text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
}

/// `line` starts at the offset `begin`, and the next one at `end`.
std::optional<Heading> AsBoldLine(std::string_view line, std::size_t begin, std::size_t end) {
  constexpr int kBelowAllHeadings = 7;
  if (!line.starts_with("**") && !line.starts_with("__")) return std::nullopt;
  const std::size_t close = line.find(line.substr(0, 2), 2);
  if (close == kNone) return std::nullopt;
  const std::string_view title = line.substr(2, close - 2);
  const std::string_view rest = TrimEnd(line.substr(close + 2));
  if (!rest.empty() && !title.ends_with(':') && !rest.starts_with(':')) return std::nullopt;
  const std::size_t words = rest.find_first_not_of(": ");
  return Heading{.level = kBelowAllHeadings,
                 .title = std::string(title),
                 .begin = begin,
                 .body = words == kNone ? end : begin + close + 2 + words};
}

}  // namespace

Outline ReadOutline(std::string_view text, const TitleTest& is_wanted) {
  Outline outline;
  const auto add = [&](Heading heading) {
    if (!is_wanted || is_wanted(heading.title)) outline.headings.push_back(std::move(heading));
  };
  const auto note_list = [&](std::string_view, std::size_t) { outline.has_list = true; };
  VisitBlocks(text, {.heading = add, .item = note_list}, PastByteOrderMark(text));
  return outline;
}

std::vector<Heading> BoldLinesIn(std::string_view text, const TitleTest& is_wanted) {
  std::vector<Heading> found;
  const auto read = [&](std::size_t begin, std::size_t end) {
    for (std::string_view rest = text.substr(begin, end - begin); !rest.empty();) {
      const std::size_t start = end - rest.size();
      const std::string_view line = TakeLine(rest);
      std::optional<Heading> bold = AsBoldLine(line, start, end - rest.size());
      if (bold && is_wanted(bold->title)) found.push_back(std::move(*bold));
    }
  };
  VisitBlocks(text, {.paragraph = read}, PastByteOrderMark(text));
  return found;
}

std::string KeyOf(std::string_view title) {
  const std::string key = ReplaceAll(Slug(title, title.size()), "-", "");
  return key.substr(std::min(key.size(), key.find_first_not_of("0123456789")));
}

std::string Visible(std::string_view text) {
  std::string visible;
  for (auto open = text.find("<!--"); open != kNone; open = text.find("<!--")) {
    const std::size_t close = text.find("-->", open);
    if (close == kNone) break;
    visible += text.substr(0, open);
    text.remove_prefix(close + 3);
  }
  return std::string(Trim(visible.append(text)));
}

}  // namespace bottega::markdown
