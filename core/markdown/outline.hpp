// Finds the parts of a Markdown text by byte offset, so that it can be edited by splicing and
// never has to be rendered again. Line ends must be "\n".
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bottega::markdown {

/// A heading that is not inside a fence, quote, list or HTML block.
struct Heading {
  int level = 0;
  std::string title;
  std::size_t begin = 0;  ///< The start of its line.
  std::size_t body = 0;   ///< Just past the heading.
  bool underlined = false;
};

/// A list item that starts with "[ ]" or "[x]".
struct Checkbox {
  std::size_t mark = 0;  ///< The character between the brackets.
  bool ticked = false;
};

struct Outline {
  std::vector<Heading> headings;
  /// Lines of paragraphs that start in bold, as models write headings. They rank below all others,
  /// and their bodies may begin on the same line.
  std::vector<Heading> bold_lines;
  std::vector<Checkbox> checkboxes;
  /// Where the space is missing in each list item that starts with "[]".
  std::vector<std::size_t> narrow_boxes;
  bool has_list = false;
  std::string last_fence;  ///< Such as "```", when the last block is fenced code.
};

Outline ReadOutline(std::string_view text);

/// A title without its case, spacing, punctuation and numbering: "2. To-Do List:" is "todolist".
std::string KeyOf(std::string_view title);

/// What a reader sees of `text`: no HTML comments, and no space around it.
std::string Visible(std::string_view text);

}  // namespace bottega::markdown
