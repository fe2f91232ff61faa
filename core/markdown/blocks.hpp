// Finds Markdown's blocks in one pass, and keeps nothing of them. cmark-gfm builds a tree of every
// word first, which takes a hundred times the size of a long list. The tests compare the two.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace bottega::markdown {

/// A heading that is not inside a fence, quote, list or HTML block.
struct Heading {
  int level = 0;
  std::string title;
  std::size_t begin = 0;  ///< The start of its line.
  std::size_t body = 0;   ///< Just past the heading.
  bool underlined = false;
};

/// Each is called in the order of the text, and may be empty.
struct BlockVisitor {
  std::function<void(Heading)> heading;
  /// With the offsets of a paragraph that is not inside a quote or a list.
  std::function<void(std::size_t begin, std::size_t end)> paragraph;
  /// With a line on which list items start, and its offset.
  std::function<void(std::string_view line, std::size_t begin)> item;
};

/// What the end of a text leaves open, so that it would swallow a heading after a blank line.
struct OpenBlock {
  bool exists = false;
  std::string fence;  ///< Such as "```". Empty for HTML.
};

/// `from` is the start of a line at which no block is open.
OpenBlock VisitBlocks(std::string_view text, const BlockVisitor& visitor, std::size_t from = 0);

}  // namespace bottega::markdown
