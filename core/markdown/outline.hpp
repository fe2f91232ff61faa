// Finds the parts of a Markdown text by byte offset, so that it can be edited by splicing and
// never has to be rendered again. Line ends must be "\n".
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/markdown/blocks.hpp"

namespace bottega::markdown {

using TitleTest = std::function<bool(const std::string&)>;

struct Outline {
  std::vector<Heading> headings;
  bool has_list = false;
};

/// With all headings, or only those whose title `is_wanted`.
Outline ReadOutline(std::string_view text, const TitleTest& is_wanted = {});

/// Lines of paragraphs that start in bold, as models write headings. They rank below all others,
/// and their bodies may begin on the same line.
std::vector<Heading> BoldLinesIn(std::string_view text, const TitleTest& is_wanted);

/// A title without its case, spacing, punctuation and numbering: "2. To-Do List:" is "todolist".
std::string KeyOf(std::string_view title);

/// What a reader sees of `text`: no HTML comments, and no space around it.
std::string Visible(std::string_view text);

}  // namespace bottega::markdown
