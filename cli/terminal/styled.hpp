// Text with emphasis. Escapes are added only here, after the text has lost any of its own.
#pragma once

#include <string>
#include <vector>

namespace bottega::cli {

enum class Style { kPlain, kBold, kDim, kGood, kWarning, kBad, kCommand };

struct Span {
  std::string text;
  Style style = Style::kPlain;
  bool operator==(const Span&) const = default;
};
using Styled = std::vector<Span>;

std::string Painted(const Styled& text, bool with_colour);

/// One line, cut to `columns` with "…".
Styled Fitted(const Styled& line, std::size_t columns);

/// The same text, in lines of at most `columns`.
std::vector<Styled> Wrapped(const std::vector<Styled>& lines, std::size_t columns);

/// Pads each row's spans so that they line up. A column with nothing in it takes no room.
std::vector<Styled> InColumns(const std::vector<Styled>& rows);

}  // namespace bottega::cli
