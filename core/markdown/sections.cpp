#include "core/markdown/sections.hpp"

#include <map>

#include "core/system/text.hpp"

namespace bottega::markdown {
namespace {

std::vector<Heading> KnownHeadings(std::string_view text, const TitleTest& is_known,
                                   const TitleTest& may_rank_lower) {
  std::vector<Heading> headings = ReadOutline(text, is_known).headings;
  std::ranges::move(BoldLinesIn(text, is_known), std::back_inserter(headings));
  std::ranges::sort(headings, {}, &Heading::begin);
  if (headings.empty()) return {};

  const int usual = std::max(2, std::ranges::min(headings, {}, &Heading::level).level);
  std::map<std::string, int> highest;
  for (const Heading& heading : headings) {
    int& level = highest.try_emplace(KeyOf(heading.title), heading.level).first->second;
    level = std::min(level, heading.level);
  }
  std::erase_if(headings, [&](const Heading& heading) {
    if (heading.level <= usual) return false;
    return heading.level > highest.at(KeyOf(heading.title)) ||
           (may_rank_lower && !may_rank_lower(heading.title));
  });
  return headings;
}

std::vector<Section> SplitAtKnown(std::string_view text, const TitleTest& is_known,
                                  const TitleTest& may_rank_lower) {
  const std::vector<Heading> headings = KnownHeadings(text, is_known, may_rank_lower);
  std::vector<Section> sections;
  for (std::size_t i = 0; i < headings.size(); ++i) {
    const std::size_t begin = headings[i].body;
    const std::size_t end = i + 1 < headings.size() ? headings[i + 1].begin : text.size();
    sections.push_back(
        {headings[i].title, std::string(text.substr(begin, std::max(begin, end) - begin))});
  }
  return sections;
}

}  // namespace

std::vector<Section> SectionsOf(std::string_view text, const TitleTest& is_known,
                                const TitleTest& may_rank_lower) {
  std::vector<Section> sections = SplitAtKnown(text, is_known, may_rank_lower);
  return sections.empty() ? SplitAtKnown(Unwrapped(text), is_known, may_rank_lower) : sections;
}

std::string_view DocumentIn(std::string_view message, const TitleTest& is_known) {
  for (const std::string_view text : {message, Unwrapped(message)}) {
    const std::vector<Heading> known = KnownHeadings(text, is_known, {});
    if (known.empty()) continue;
    std::size_t begin = known.front().begin;
    VisitBlocks(text, {.heading = [&](const Heading& any) { begin = std::min(begin, any.begin); }});
    return text.substr(begin);
  }
  return message;
}

std::string_view WithoutFrontMatter(std::string_view text) {
  const std::size_t first = text.find('\n');
  const std::string_view fence = TrimEnd(text.substr(0, first));
  if (first == std::string_view::npos || (fence != "---" && fence != "+++")) return text;
  const std::size_t last = text.find("\n" + std::string(fence), first);
  if (last == std::string_view::npos) return text;
  // Between two rules there may as well be prose.
  const std::string_view settings = Trim(text.substr(first, last - first));
  const std::string_view word = settings.substr(0, settings.find('\n'));
  if (word.find_first_of(":=") == std::string_view::npos && !word.empty()) return text;
  return text.substr(std::min(text.find('\n', last + 1), text.size()));
}

std::string_view Unwrapped(std::string_view text) {
  const std::size_t open = text.find("```");
  if (open == std::string_view::npos) return text;
  const std::size_t first = text.find('\n', open);
  const std::size_t last = text.rfind("\n```");
  return first < last && last != std::string_view::npos ? text.substr(first, last - first) : "";
}

bool AsksAnything(std::string_view body) {
  return Contains(body, "?") || Contains(body, "？") || ReadOutline(body).has_list;
}

}  // namespace bottega::markdown
