#include "core/markdown/sections.hpp"

#include "core/markdown/outline.hpp"
#include "core/system/text.hpp"

namespace bottega::markdown {
namespace {

std::vector<Section> SplitAtKnown(std::string_view text,
                                  const std::function<bool(const std::string&)>& is_known) {
  std::vector<Heading> headings = ReadOutline(text).headings;
  std::erase_if(headings, [&](const Heading& heading) { return !is_known(heading.title); });
  if (headings.empty()) return {};
  const int level = std::max(2, std::ranges::min(headings, {}, &Heading::level).level);
  std::erase_if(headings, [&](const Heading& heading) { return heading.level > level; });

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

std::vector<Section> SectionsOf(std::string_view text,
                                const std::function<bool(const std::string&)>& is_known) {
  std::vector<Section> sections = SplitAtKnown(text, is_known);
  return sections.empty() ? SplitAtKnown(Unwrapped(text), is_known) : sections;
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
