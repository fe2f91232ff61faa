#include "core/markdown/embed.hpp"

#include "core/markdown/outline.hpp"
#include "core/system/text.hpp"

namespace bottega::markdown {
namespace {

constexpr int kHighestLevel = 3;
constexpr int kLowestLevel = 6;

/// Parses the text between two sections, as it will stand.
bool StaysInItsSection(std::string_view text, int highest_level) {
  const std::string before = "## before\n\n" + std::string(text) + "\n\n";
  const std::vector<Heading> headings = ReadOutline(before + "## after\n").headings;
  const auto too_high = [&](const Heading& heading) { return heading.level < highest_level; };
  return std::ranges::count_if(headings, too_high) == 2 && headings.back().begin == before.size();
}

std::string Demoted(std::string_view text) {
  const std::vector<Heading> headings = ReadOutline(text).headings;
  if (headings.empty()) return std::string(text);
  const int shift = kHighestLevel - std::ranges::min(headings, {}, &Heading::level).level;
  if (shift <= 0) return std::string(text);
  std::string demoted;
  std::size_t copied = 0;
  for (const Heading& heading : headings) {
    if (heading.begin < copied) continue;
    demoted += text.substr(copied, heading.begin - copied);
    demoted.append(static_cast<std::size_t>(std::min(heading.level + shift, kLowestLevel)), '#');
    demoted.append(" ").append(heading.title).append("\n");
    copied = heading.body;
  }
  return std::string(TrimEnd(demoted.append(text.substr(copied))));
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
  std::string demoted = Demoted(clean);
  if (StaysInItsSection(demoted, kHighestLevel)) return demoted;
  std::string closed = demoted + "\n" + ReadOutline(demoted).last_fence;
  if (StaysInItsSection(closed, kHighestLevel)) return closed;
  return Fenced(clean);  // An open comment or script block, for one.
}

std::string Closed(std::string_view text) {
  const std::string before = std::string(text) + "\n\n";
  const std::vector<Heading> headings = ReadOutline(before + "## after\n").headings;
  return !headings.empty() && headings.back().begin == before.size() ? std::string(text)
                                                                     : Fenced(text);
}

std::string Verbatim(std::string_view text) {
  text = WithoutBlankLines(text);
  return StaysInItsSection(text, kLowestLevel + 1) ? std::string(text) : Fenced(text);
}

std::string Fenced(std::string_view text) {
  // A closing fence of 255 backticks would end any longer one, so such a text is indented instead.
  constexpr std::size_t kLongestFence = 255;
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
