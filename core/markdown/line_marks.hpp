// The marks with which a line opens or closes a block, by the rules of CommonMark. Each function
// takes a line that is not empty, without its indent and its line end.
#pragma once

#include <optional>
#include <string_view>

namespace bottega::markdown {

/// 1 to 6 for a line such as "## Title", or else 0.
int HeadingLevel(std::string_view line);
/// 1 for "===", 2 for "---", or else 0.
int UnderlineLevel(std::string_view line);
/// Such as "***" or "- - -".
bool IsRule(std::string_view line);
/// Such as "[name]: target".
bool DefinesLink(std::string_view line);

/// The size of the "-" or "12." that starts a list item, or 0. Fewer items can end a paragraph.
std::size_t ListMarkerSize(std::string_view line, bool is_in_paragraph);

/// GitHub counts a longer fence as one of this length.
inline constexpr std::size_t kLongestFence = 255;

/// The backticks or tildes that open a block of code. Empty if the line opens none.
std::string_view OpeningFence(std::string_view line);
bool ClosesFence(std::string_view line, std::string_view fence);

enum class HtmlBlock { kScript, kComment, kInstruction, kData, kDeclaration, kUntilBlankLine };

std::optional<HtmlBlock> OpeningHtml(std::string_view line, bool is_in_paragraph);
bool ClosesHtml(std::string_view line, HtmlBlock block);

}  // namespace bottega::markdown
