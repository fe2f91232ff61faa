#include "core/markdown/outline.hpp"

#include <memory>

#include <cmark-gfm.h>

#include "core/system/text.hpp"

namespace bottega::markdown {
namespace {

constexpr auto kNone = std::string_view::npos;

class Lines {
 public:
  explicit Lines(std::string_view text) : text_(text) {
    for (auto at = text.find('\n'); at != kNone; at = text.find('\n', at + 1)) {
      starts_.push_back(at + 1);
    }
  }

  int count() const { return static_cast<int>(starts_.size()); }
  /// Lines count from 1. Any line past the last starts at the end of the text.
  std::size_t Start(int line) const {
    return line > count() ? text_.size() : starts_.at(static_cast<std::size_t>(line - 1));
  }
  std::string_view Text(int line) const {
    return TrimEnd(text_.substr(Start(line), Start(line + 1) - Start(line)));
  }

 private:
  std::string_view text_;
  std::vector<std::size_t> starts_{0};
};

bool IsUnderline(std::string_view line) {
  line = Trim(line);
  return !line.empty() &&
         (line.find_first_not_of('=') == kNone || line.find_first_not_of('-') == kNone);
}

bool StartsWithHashes(std::string_view line, int level) {
  const auto hashes = static_cast<std::size_t>(level);
  if (!line.starts_with(std::string(hashes, '#'))) return false;
  return line.size() == hashes || line[hashes] == ' ' || line[hashes] == '\t';
}

// cmark-gfm is right about where a block starts but not where it ends, so the rest is read here.
Heading ReadHeading(cmark_node* node, const Lines& lines) {
  const int level = cmark_node_get_heading_level(node);
  int line = cmark_node_get_start_line(node);
  std::string_view first = Trim(lines.Text(line));
  if (first.starts_with(kByteOrderMark)) first = Trim(first.substr(kByteOrderMark.size()));
  if (StartsWithHashes(first, level)) {
    return {.level = level,
            .title = std::string(Trim(first.substr(static_cast<std::size_t>(level)))),
            .begin = lines.Start(line),
            .body = lines.Start(line + 1)};
  }
  while (line + 1 < lines.count() && !IsUnderline(lines.Text(line + 1))) ++line;
  return {.level = level,
          .title = std::string(Trim(lines.Text(line))),
          .begin = lines.Start(line),
          .body = lines.Start(line + 2),
          .underlined = true};
}

void ReadBoldLines(cmark_node* paragraph, const Lines& lines, std::vector<Heading>& found) {
  constexpr int kBelowAllHeadings = 7;
  const int last = std::min(cmark_node_get_end_line(paragraph), lines.count());
  for (int line = cmark_node_get_start_line(paragraph); line <= last; ++line) {
    const std::string_view text = lines.Text(line);
    if (!text.starts_with("**") && !text.starts_with("__")) continue;
    const std::size_t close = text.find(text.substr(0, 2), 2);
    if (close == kNone) continue;
    const std::string_view title = text.substr(2, close - 2);
    const std::string_view rest = text.substr(close + 2);
    if (!rest.empty() && !title.ends_with(':') && !rest.starts_with(':')) continue;
    const std::size_t words = rest.find_first_not_of(": ");
    found.push_back(
        {.level = kBelowAllHeadings,
         .title = std::string(title),
         .begin = lines.Start(line),
         .body = words == kNone ? lines.Start(line + 1) : lines.Start(line) + close + 2 + words});
  }
}

// The box is read from the source: cmark-gfm takes "- [ ] handle a[x]" for ticked.
void ReadCheckbox(cmark_node* item, const Lines& lines, Outline& outline) {
  const int line = cmark_node_get_start_line(item);
  const std::string_view text = lines.Text(line);
  const std::size_t open = text.find_first_not_of(" \t-*+.)0123456789");
  if (open == kNone) return;
  const std::string box = Lowercase(TrimEnd(text.substr(open, 4)));
  const std::size_t mark = lines.Start(line) + open + 1;
  if (TrimEnd(text.substr(open, 3)) == "[]" && !Has(outline.narrow_boxes, mark))
    outline.narrow_boxes.push_back(mark);
  if (box != "[ ]" && box != "[x]") return;
  std::vector<Checkbox>& found = outline.checkboxes;
  if (!found.empty() && found.back().mark == mark) return;
  found.push_back({.mark = mark, .ticked = box == "[x]"});
}

std::string FenceOf(cmark_node* block) {
  int length = 0;
  int offset = 0;
  char character = 0;
  if (block == nullptr || cmark_node_get_fenced(block, &length, &offset, &character) == 0)
    return {};
  std::string fence(static_cast<std::size_t>(length), character);
  return fence;
}

}  // namespace

Outline ReadOutline(std::string_view text) {
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> root(
      cmark_parse_document(text.empty() ? "" : text.data(), text.size(), CMARK_OPT_DEFAULT),
      cmark_node_free);
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(root.get()),
                                                                     cmark_iter_free);
  const Lines lines(text);
  Outline outline{.last_fence = FenceOf(cmark_node_last_child(root.get()))};
  for (auto event = cmark_iter_next(walk.get()); event != CMARK_EVENT_DONE;
       event = cmark_iter_next(walk.get())) {
    if (event != CMARK_EVENT_ENTER) continue;
    cmark_node* node = cmark_iter_get_node(walk.get());
    const cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_HEADING && cmark_node_parent(node) == root.get()) {
      outline.headings.push_back(ReadHeading(node, lines));
    } else if (type == CMARK_NODE_PARAGRAPH && cmark_node_parent(node) == root.get()) {
      ReadBoldLines(node, lines, outline.bold_lines);
    } else if (type == CMARK_NODE_ITEM) {
      outline.has_list = true;
      ReadCheckbox(node, lines, outline);
    }
  }
  return outline;
}

std::string KeyOf(std::string_view title) {
  const std::string key = ReplaceAll(Slug(title, title.size()), "-", "");
  return key.substr(std::min(key.size(), key.find_first_not_of("0123456789")));
}

std::string Visible(std::string_view text) {
  std::string visible;
  for (auto open = text.find("<!--"); open != kNone; open = text.find("<!--")) {
    const std::size_t close = text.find("-->", open);
    if (close == kNone) break;
    visible += text.substr(0, open);
    text.remove_prefix(close + 3);
  }
  return std::string(Trim(visible.append(text)));
}

}  // namespace bottega::markdown
