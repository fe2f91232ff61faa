#include "core/markdown/blocks.hpp"

#include <utility>

#include "core/markdown/line_marks.hpp"
#include "core/system/lines.hpp"
#include "core/system/text.hpp"

namespace bottega::markdown {
namespace {

constexpr std::size_t kCodeIndent = 4;
constexpr std::size_t kTabStop = 4;
/// Deeper marks count as text, since each blank line costs a look at every open list.
constexpr std::size_t kDeepestNesting = 32;

/// What is left of a line, as the quotes and list items around it take their marks and indents.
class LineCursor {
 public:
  explicit LineCursor(std::string_view line) : rest_(line) {
    if (rest_.ends_with('\r')) rest_.remove_suffix(1);
    FindText();
  }

  /// Without its indent.
  std::string_view rest() const { return rest_; }
  bool is_blank() const { return rest_.empty(); }
  std::size_t indent() const { return text_column_ - column_; }
  bool may_be_marked() const { return !is_blank() && indent() < kCodeIndent; }

  void TakeIndent(std::size_t columns) { column_ += std::min(columns, indent()); }

  bool TakeQuoteMark() {
    if (!may_be_marked() || rest_.front() != '>') return false;
    TakeMark(1);
    TakeIndent(1);
    return true;
  }

  /// Gives how far the item's other lines are indented.
  std::size_t TakeListMarker(std::size_t size) {
    const std::size_t marker_end = indent() + size;
    TakeMark(size);
    const std::size_t gap = is_blank() || indent() > kCodeIndent ? 1 : indent();
    TakeIndent(gap);
    return marker_end + gap;
  }

 private:
  void TakeMark(std::size_t size) {
    rest_.remove_prefix(size);
    column_ = text_column_ += size;
    FindText();
  }

  void FindText() {
    for (; rest_.starts_with(' ') || rest_.starts_with('\t'); rest_.remove_prefix(1))
      text_column_ += rest_.front() == ' ' ? 1 : kTabStop - (text_column_ % kTabStop);
  }

  std::string_view rest_;
  std::size_t column_ = 0;       ///< Up to which the line is taken.
  std::size_t text_column_ = 0;  ///< At which `rest_` starts.
};

class BlockReader {
 public:
  BlockReader(std::string_view text, const BlockVisitor& visitor)
      : text_(text), visitor_(visitor) {}

  OpenBlock Read(std::size_t from) {
    for (std::string_view rest = text_.substr(from); !rest.empty();) {
      last_begin_ = begin_;
      begin_ = text_.size() - rest.size();
      line_ = TakeLine(rest);
      end_ = text_.size() - rest.size();
      ReadLine(LineCursor(line_));
    }
    begin_ = text_.size();
    if (leaf_ == Leaf::kParagraph) CloseLeaf();
    if (!containers_.empty()) return {};
    if (leaf_ == Leaf::kFence) return {.exists = true, .fence = std::string(fence_)};
    return {.exists = leaf_ == Leaf::kHtml && html_ != HtmlBlock::kUntilBlankLine};
  }

 private:
  /// The open block that holds lines. Indented code needs none, as each of its lines shows itself.
  enum class Leaf { kNone, kParagraph, kFence, kHtml };

  struct Container {
    std::size_t indent = 0;  ///< Of a list item's lines. 0 for a quote.
    bool is_empty = true;
  };

  void ReadLine(LineCursor line) {
    depth_ = 0;
    while (depth_ < containers_.size() && Continues(containers_[depth_], line)) ++depth_;
    if (continues_all() && (leaf_ == Leaf::kFence || leaf_ == Leaf::kHtml))
      return ReadLiteral(line);
    bool has_item = false;
    while (line.may_be_marked()) {
      if (OpenLeaf(line.rest())) break;
      if (OpenContainer(line, has_item)) continue;
      ReadProse(line.rest());
      break;
    }
    if (line.is_blank()) {
      CloseTheRest();
    } else if (!line.may_be_marked()) {
      ReadIndented();
    }
    if (has_item && visitor_.item) visitor_.item(line_, begin_);
  }

  static bool Continues(const Container& container, LineCursor& line) {
    if (container.indent == 0) return line.TakeQuoteMark();
    if (line.indent() < container.indent && (!line.is_blank() || container.is_empty)) return false;
    line.TakeIndent(container.indent);
    return true;
  }

  bool continues_all() const { return depth_ == containers_.size(); }
  bool is_in_paragraph() const { return leaf_ == Leaf::kParagraph && continues_all(); }

  void ReadLiteral(const LineCursor& line) {
    if (leaf_ == Leaf::kFence) {
      if (line.may_be_marked() && ClosesFence(line.rest(), fence_)) CloseLeaf();
    } else if (line.is_blank() ? html_ == HtmlBlock::kUntilBlankLine
                               : ClosesHtml(line.rest(), html_)) {
      CloseLeaf();
    }
  }

  /// A paragraph goes on even where the line lacks the marks of the quotes and lists around it.
  void ReadProse(std::string_view line) {
    if (leaf_ != Leaf::kParagraph) {
      Open(Leaf::kParagraph);
      paragraph_begin_ = begin_;
      has_only_links_ = true;
    }
    has_only_links_ = has_only_links_ && DefinesLink(line);
  }

  void ReadIndented() {
    if (leaf_ != Leaf::kParagraph) Open(Leaf::kNone);
    has_only_links_ = false;
  }

  bool OpenContainer(LineCursor& line, bool& has_item) {
    if (depth_ == kDeepestNesting) return false;
    Container container;
    if (!line.TakeQuoteMark()) {
      const std::size_t marker = ListMarkerSize(line.rest(), is_in_paragraph());
      if (marker == 0) return false;
      container.indent = line.TakeListMarker(marker);
      has_item = true;
    }
    Open(Leaf::kNone);
    containers_.push_back(container);
    ++depth_;
    return true;
  }

  /// Any but a paragraph and indented code.
  bool OpenLeaf(std::string_view line) {
    if (const int hashes = HeadingLevel(line); hashes > 0) {
      Open(Leaf::kNone);
      Report(hashes, line.substr(static_cast<std::size_t>(hashes)), begin_);
    } else if (const std::string_view fence = OpeningFence(line); !fence.empty()) {
      Open(Leaf::kFence);
      fence_ = fence;
    } else if (const auto html = OpeningHtml(line, leaf_ == Leaf::kParagraph)) {
      Open(ClosesHtml(line, *html) ? Leaf::kNone : Leaf::kHtml);
      html_ = *html;
    } else if (const int level = is_in_paragraph() ? UnderlineLevel(line) : 0; level > 0) {
      Underline(level);
    } else if (IsRule(line)) {
      Open(Leaf::kNone);
    } else {
      return false;
    }
    return true;
  }

  /// The title is the paragraph's last line.
  void Underline(int level) {
    if (std::exchange(has_only_links_, false)) return;
    leaf_ = Leaf::kNone;
    Report(level, text_.substr(last_begin_, begin_ - last_begin_), last_begin_);
  }

  void Report(int level, std::string_view title, std::size_t begin) const {
    if (!containers_.empty() || !visitor_.heading) return;
    visitor_.heading({.level = level,
                      .title = std::string(Trim(title)),
                      .begin = begin,
                      .body = end_,
                      .underlined = begin != begin_});
  }

  void Open(Leaf leaf) {
    CloseTheRest();
    if (!containers_.empty()) containers_.back().is_empty = false;
    leaf_ = leaf;
  }

  /// Closes the leaf, and the containers that this line does not continue.
  void CloseTheRest() {
    CloseLeaf();
    containers_.resize(depth_);
  }

  void CloseLeaf() {
    if (leaf_ == Leaf::kParagraph && containers_.empty() && visitor_.paragraph)
      visitor_.paragraph(paragraph_begin_, begin_);
    leaf_ = Leaf::kNone;
  }

  std::string_view text_;
  const BlockVisitor& visitor_;

  std::string_view line_;
  std::size_t last_begin_ = 0;  ///< Of the line before.
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::size_t depth_ = 0;  ///< How many of the containers this line is in.

  std::vector<Container> containers_;
  Leaf leaf_ = Leaf::kNone;
  std::string_view fence_;
  HtmlBlock html_ = HtmlBlock::kUntilBlankLine;
  std::size_t paragraph_begin_ = 0;
  bool has_only_links_ = false;  ///< Definitions of links are no paragraph, so no title either.
};

}  // namespace

OpenBlock VisitBlocks(std::string_view text, const BlockVisitor& visitor, std::size_t from) {
  return BlockReader(text, visitor).Read(from);
}

}  // namespace bottega::markdown
