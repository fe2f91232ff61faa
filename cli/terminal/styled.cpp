#include "cli/terminal/styled.hpp"

#include <array>
#include <utility>

#include <fmt/core.h>

#include "core/system/text.hpp"

namespace bottega::cli {

std::string Painted(const Styled& text, bool with_colour) {
  constexpr std::array kCodes{"", "1", "2", "32", "33", "1;31", "36"};
  std::string painted;
  for (const Span& span : text) {
    const std::string printable = Printable(span.text);
    const bool is_plain = !with_colour || span.style == Style::kPlain || printable.empty();
    painted += is_plain ? printable
                        : fmt::format("\x1b[{}m{}\x1b[0m",
                                      kCodes.at(static_cast<std::size_t>(span.style)), printable);
  }
  return painted;
}

Styled Fitted(const Styled& line, std::size_t columns) {
  std::size_t width = 0;
  for (const Span& span : line) width += DisplayWidth(span.text);
  if (width <= columns) return line;
  if (columns == 0) return {};
  Styled fitted;
  std::size_t room = columns - 1;
  for (const Span& span : line) {
    const std::string_view part = FirstColumns(span.text, room);
    fitted.push_back({std::string(part), span.style});
    if (part.size() < span.text.size()) break;
    room -= DisplayWidth(part);
  }
  fitted.back().text += "…";
  return fitted;
}

std::vector<Styled> Wrapped(const std::vector<Styled>& lines, std::size_t columns) {
  constexpr std::size_t kWidestCharacter = 2;
  columns = std::max(columns, kWidestCharacter);
  std::vector<Styled> wrapped;
  for (const Styled& line : lines) {
    wrapped.emplace_back();
    std::size_t room = columns;
    for (const Span& span : line) {
      for (std::string_view rest = span.text; !rest.empty();) {
        const std::string_view part = FirstColumns(rest, room);
        wrapped.back().push_back({std::string(part), span.style});
        room -= DisplayWidth(part);
        rest.remove_prefix(part.size());
        if (rest.empty()) break;
        wrapped.emplace_back();
        room = columns;
      }
    }
  }
  return wrapped;
}

std::vector<Styled> InColumns(const std::vector<Styled>& rows) {
  constexpr std::size_t kGap = 2;
  std::vector<std::size_t> widths;
  for (const Styled& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], DisplayWidth(row[i].text));
  }
  std::vector<Styled> lines;
  for (const Styled& row : rows) {
    Styled& line = lines.emplace_back();
    std::size_t padding = 0;
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (!row[i].text.empty()) {
        line.push_back({std::string(std::exchange(padding, 0), ' ')});
        line.push_back(row[i]);
      }
      if (widths[i] > 0) padding += widths[i] - DisplayWidth(row[i].text) + kGap;
    }
  }
  return lines;
}

}  // namespace bottega::cli
