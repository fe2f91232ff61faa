#include "core/markdown/embed.hpp"

#include "core/markdown/blocks.hpp"
#include "core/markdown/line_marks.hpp"
#include "core/system/text.hpp"

namespace bottega::markdown {
namespace {

constexpr int kHighestLevel = 3;
constexpr int kLowestLevel = 6;

/// How a text bears on the sections around it.
struct Bearing {
  int highest_level = kLowestLevel + 1;  ///< Of its headings.
  OpenBlock open;
};

Bearing BearingOf(std::string_view text) {
  Bearing bearing;
  const auto note = [&](const Heading& heading) {
    bearing.highest_level = std::min(bearing.highest_level, heading.level);
  };
  bearing.open = VisitBlocks(text, {.heading = note});
  return bearing;
}

/// Markdown ends a line at a carriage return too.
std::string WithLineFeeds(std::string_view text) {
  return ReplaceAll(ReplaceAll(text, "\r\n", "\n"), "\r", "\n");
}

std::string Demoted(std::string_view text, int shift) {
  std::string demoted;
  std::size_t copied = 0;
  const auto demote = [&](const Heading& heading) {
    demoted += text.substr(copied, heading.begin - copied);
    demoted.append(static_cast<std::size_t>(std::min(heading.level + shift, kLowestLevel)), '#');
    demoted.append(" ").append(heading.title).append("\n");
    copied = heading.body;
  };
  VisitBlocks(text, {.heading = demote});
  demoted.resize(TrimEnd(demoted.append(text.substr(copied))).size());
  return demoted;
}

/// Without blank lines around it. The first line keeps its indent, which has a meaning.
std::string_view WithoutBlankLines(std::string_view text) {
  text = TrimEnd(text);
  return text.substr(text.rfind('\n', text.find_first_not_of(" \t\n")) + 1);
}

std::string BackticksAround(std::string_view text, std::size_t fewest) {
  std::size_t run = 0;
  for (const char letter : text) {
    run = letter == '`' ? run + 1 : 0;
    fewest = std::max(fewest, run + 1);
  }
  std::string backticks(fewest, '`');
  return backticks;
}

}  // namespace

std::string Contained(std::string_view text) {
  const std::string clean(WithoutBlankLines(Printable(Normalized(text))));
  Bearing bearing = BearingOf(clean);
  const int shift = kHighestLevel - bearing.highest_level;
  std::string demoted = shift > 0 ? Demoted(clean, shift) : clean;
  if (shift > 0) bearing = BearingOf(demoted);
  const bool leaves_html_open = bearing.open.exists && bearing.open.fence.empty();
  if (bearing.highest_level < kHighestLevel || leaves_html_open) return Fenced(clean);
  if (bearing.open.exists) demoted.append("\n").append(bearing.open.fence);
  return demoted;
}

std::string Closed(std::string_view text) {
  return BearingOf(WithLineFeeds(text)).open.exists ? Fenced(text) : std::string(text);
}

std::string Verbatim(std::string_view text) {
  text = WithoutBlankLines(text);
  const Bearing bearing = BearingOf(WithLineFeeds(text));
  const bool stays = bearing.highest_level > kLowestLevel && !bearing.open.exists;
  return stays ? std::string(text) : Fenced(text);
}

std::string Fenced(std::string_view text) {
  // A closing fence of 255 backticks would end any longer one, so such a text is indented instead.
  const std::string fence = BackticksAround(text, 3);
  if (fence.size() > kLongestFence) return "    " + ReplaceAll(TrimEnd(text), "\n", "\n    ");
  return fence + "text\n" + std::string(TrimEnd(text)) + "\n" + fence;
}

std::string CodeSpan(std::string_view text) {
  const std::string backticks = BackticksAround(text, 1);
  const std::string padding = backticks.size() > 1 ? " " : "";
  return backticks + padding + OneLine(text) + padding + backticks;
}

}  // namespace bottega::markdown
