#include "core/markdown/blocks.hpp"

#include <memory>
#include <random>
#include <set>

#include <cmark-gfm.h>
#include <gtest/gtest.h>

#include "core/system/text.hpp"

namespace bottega::markdown {
namespace {

/// Lines count from 1.
struct FoundBlocks {
  std::vector<int> heading_levels;
  std::vector<int> paragraph_lines;
  std::set<int> item_lines;
  bool swallows_a_heading = false;

  bool operator==(const FoundBlocks&) const = default;
};

FoundBlocks BlocksByVisit(const std::string& text) {
  const auto line_at = [&](std::size_t offset) {
    return static_cast<int>(std::ranges::count(text.substr(0, offset), '\n')) + 1;
  };
  FoundBlocks found;
  const BlockVisitor visitor{
      .heading = [&](const Heading& heading) { found.heading_levels.push_back(heading.level); },
      .paragraph = [&](auto begin, auto) { found.paragraph_lines.push_back(line_at(begin)); },
      .item = [&](auto, auto begin) { found.item_lines.insert(line_at(begin)); }};
  found.swallows_a_heading = VisitBlocks(text, visitor).exists;
  return found;
}

FoundBlocks BlocksByCmark(const std::string& text) {
  const std::string whole = text + "\n\n## After\n";
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> root(
      cmark_parse_document(whole.data(), whole.size(), CMARK_OPT_DEFAULT), cmark_node_free);
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(root.get()),
                                                                     cmark_iter_free);
  cmark_node* last = cmark_node_last_child(root.get());
  FoundBlocks found{.swallows_a_heading = cmark_node_get_type(last) != CMARK_NODE_HEADING};
  while (cmark_iter_next(walk.get()) != CMARK_EVENT_DONE) {
    cmark_node* node = cmark_iter_get_node(walk.get());
    if (cmark_iter_get_event_type(walk.get()) != CMARK_EVENT_ENTER || node == last) continue;
    const cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_ITEM) found.item_lines.insert(cmark_node_get_start_line(node));
    if (cmark_node_parent(node) != root.get()) continue;
    if (type == CMARK_NODE_HEADING)
      found.heading_levels.push_back(cmark_node_get_heading_level(node));
    if (type == CMARK_NODE_PARAGRAPH)
      found.paragraph_lines.push_back(cmark_node_get_start_line(node));
  }
  return found;
}

/// Versions of cmark-gfm differ on a lone tag right after a paragraph, so a blank line comes first.
std::string RandomBlocks(std::mt19937& random) {
  static const Strings leads =
      Split("||| |  |   |    |\t|> |>|- |-|* |+\t|1. |2) |01. |-     ", '|');
  static const Strings lines = Split(
      "|||a|a|[ ] b|# c|## c #|#|#c|####### c|=|===|--|---|- - -|***|__ _|= =|```|````|~~~|``` d|"
      "```d`|~~~ `|``|<!--|-->|<!-- e -->|<script>|<PRE x|a</style>|<?|?>|<!A|<![CDATA[|]]>|"
      "<div>|</TABLE >|<p/>|<divx|\n<a b='c' d = e f>|\n</a >|\n<a b=>|\n<a> b|1234567890. a",
      '|');
  std::string text;
  for (auto count = random() % 8; count-- > 0;) {
    for (auto depth = random() % 4; depth-- > 0;) text += leads[random() % leads.size()];
    const std::string& line = lines[random() % lines.size()];
    text += (line.starts_with('\n') ? "\n" : "") + line + (random() % 9 == 0 ? " \r\n" : "\n");
  }
  return text;
}

TEST(Blocks, AreWhereCmarkFindsThem) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same texts in every run.
  for (int sample = 0; sample < 30000; ++sample) {
    const std::string text = RandomBlocks(random);
    ASSERT_TRUE(BlocksByVisit(text) == BlocksByCmark(text)) << testing::PrintToString(text);
  }
}

TEST(Blocks, DefinitionsOfLinksAreNoTitle) {
  EXPECT_TRUE(
      BlocksByVisit("[1]: https://example.com 'One'\n[2]: /b\n---\n").heading_levels.empty());
  EXPECT_EQ(BlocksByVisit("[1]: /a\nTitle\n---\n").heading_levels, std::vector{2});
  EXPECT_EQ(BlocksByVisit("[1]: not a link\n===\n").heading_levels, std::vector{1});
}

}  // namespace
}  // namespace bottega::markdown
