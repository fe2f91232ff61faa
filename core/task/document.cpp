#include "core/task/document.hpp"

#include <array>
#include <charconv>

#include <fmt/core.h>

#include "core/system/error.hpp"

namespace bottega::task {
namespace {

constexpr std::array<const char*, 10> kTitles{"Original Request",
                                              "Questions for you",
                                              "Overview",
                                              "Implementation Plan",
                                              "Testing Strategy",
                                              "To-Do List",
                                              "Project Docs Update",
                                              "Commit Message",
                                              "Review Findings",
                                              "Verdict"};

constexpr int kSectionLevel = 2;
constexpr std::size_t kMostIdDigits = 6;

/// "T3" from an item's text that starts with "[T3]".
std::string IdAtStartOf(std::string_view text) {
  if (!text.starts_with("[T") && !text.starts_with("[t")) return {};
  const std::size_t close = text.find_first_not_of("0123456789", 2);
  if (close == 2 || close > 2 + kMostIdDigits || close >= text.size() || text[close] != ']')
    return {};
  return "T" + std::string(text.substr(2, close - 2));
}

int NumberOf(const std::string& id) {
  int number = 0;
  if (!id.empty()) std::from_chars(id.data() + 1, id.data() + id.size(), number);
  return number;
}

/// The heading after an edit loses its indent, or a list that ends the new text would swallow it.
std::size_t PastIndent(std::string_view text, std::size_t heading) {
  return std::min(text.find_first_not_of(' ', heading), text.size());
}

}  // namespace

std::string TitleOf(Part part) { return kTitles.at(static_cast<std::size_t>(part)); }

std::optional<Part> PartTitled(std::string_view title) {
  static const Strings keys = [] {
    Strings all;
    for (const char* known : kTitles) all.push_back(markdown::KeyOf(known));
    return all;
  }();
  const auto found = std::ranges::find(keys, markdown::KeyOf(title));
  if (found == keys.end()) return std::nullopt;
  return static_cast<Part>(found - keys.begin());
}

Document::Document(std::string_view saved)
    : text_(Normalized(saved)), has_mark_(saved.starts_with(kByteOrderMark)) {
  const std::size_t first = saved.find_first_of("\r\n");
  if (first != std::string_view::npos && saved[first] == '\r') {
    line_end_ = saved.substr(first).starts_with("\r\n") ? "\r\n" : "\r";
  }
  Reread();
}

std::string Document::Saved() const {
  return std::string(has_mark_ ? kByteOrderMark : "") + ReplaceAll(text_, "\n", line_end_);
}

void Document::Reread() {
  markdown::Outline outline = markdown::ReadOutline(text_);
  checkboxes_ = std::move(outline.checkboxes);
  sections_.clear();
  for (const markdown::Heading& heading : outline.headings) {
    if (heading.level > kSectionLevel) continue;
    if (!sections_.empty()) sections_.back().end = std::max(heading.begin, sections_.back().body);
    sections_.push_back({PartTitled(heading.title), heading.begin, heading.body, text_.size()});
  }
  // A box that was typed as "[]" gets its space, so that it can be ticked like any other.
  std::erase_if(outline.narrow_boxes, [&](std::size_t mark) { return !IsInToDoList(mark); });
  if (outline.narrow_boxes.empty()) return;
  std::ranges::reverse(outline.narrow_boxes);
  for (const std::size_t mark : outline.narrow_boxes) text_.insert(mark, " ");
  Reread();
}

std::optional<Document::Section> Document::Find(Part part) const {
  const auto found = std::ranges::find(sections_, std::optional(part), &Section::part);
  return found == sections_.end() ? std::nullopt : std::optional(*found);
}

std::string Document::Body(Part part) const {
  const auto section = Find(part);
  if (!section) return {};
  std::string_view body =
      std::string_view(text_).substr(section->body, section->end - section->body);
  while (body.starts_with('\n')) body.remove_prefix(1);
  return std::string(TrimEnd(body));
}

std::vector<Part> Document::Parts() const {
  std::vector<Part> parts;
  for (const Section& section : sections_) {
    if (section.part) parts.push_back(*section.part);
  }
  return parts;
}

std::size_t Document::PlaceFor(Part part) const {
  for (const Section& section : sections_) {
    if (section.part > part) return section.begin;
  }
  return text_.size();
}

void Document::Set(Part part, std::string_view body) {
  const auto section = Find(part);
  const std::size_t begin = section ? section->body : PlaceFor(part);
  const std::size_t end = section ? section->end : begin;
  const std::string_view before = std::string_view(text_).substr(0, begin);
  std::string replacement = before.empty() || before.ends_with('\n') ? "" : "\n";
  if (!section)
    replacement += fmt::format("{}## {}\n", before.ends_with("\n\n") ? "" : "\n", TitleOf(part));
  if (!body.empty()) replacement += fmt::format("\n{}\n", body);
  if (end < text_.size()) replacement += '\n';
  Splice(begin, PastIndent(text_, end), replacement);
  if (!Has(part)) {
    throw Refused("task.md has a code fence or a comment that is never closed",
                  "close it, then run the command again");
  }
}

void Document::Remove(Part part) {
  if (const auto section = Find(part)) {
    Splice(section->begin, PastIndent(text_, section->end), "");
  }
}

void Document::Splice(std::size_t begin, std::size_t end, std::string_view replacement) {
  text_.replace(begin, end - begin, replacement);
  Reread();
}

bool Document::IsInToDoList(std::size_t offset) const {
  const auto section = Find(Part::kToDo);
  if (!section || offset < section->body) return false;
  // People group items under headings of their own, so the list goes on down to the findings.
  const auto is_past = [&](const Section& later) {
    return later.begin > section->begin && later.part && later.part != Part::kDocs;
  };
  const auto past = std::ranges::find_if(sections_, is_past);
  return past == sections_.end() || offset < past->begin;
}

std::vector<Item> Document::Items() const {
  std::vector<Item> items;
  for (const markdown::Checkbox& box : checkboxes_) {
    if (!IsInToDoList(box.mark)) continue;
    const std::string_view rest = std::string_view(text_).substr(box.mark + 2);
    const std::string_view words = Trim(rest.substr(0, rest.find('\n')));
    if (!words.empty())
      items.push_back({IdAtStartOf(words), box.ticked, box.mark, std::string(words)});
  }
  return items;
}

void Document::Tick(const Strings& ids, bool ticked) {
  for (const Item& item : Items()) {
    if (item.ticked != ticked && bottega::Has(ids, item.id)) text_[item.mark] = ticked ? 'x' : ' ';
  }
  Reread();
}

int Document::AssignIds(int highest) {
  const std::vector<Item> items = Items();
  for (const Item& item : items) highest = std::max(highest, NumberOf(item.id));
  std::string numbered;
  std::size_t copied = 0;
  for (const Item& item : items) {
    if (!item.id.empty()) continue;
    const std::size_t after_box = item.mark + 2;
    numbered += fmt::format("{} [T{}]", text_.substr(copied, after_box - copied), ++highest);
    copied = after_box;
  }
  Splice(0, copied, numbered);
  return highest;
}

std::string Document::Plan() const {
  std::string covered = text_.substr(0, PlaceFor(Part::kCommit));
  for (const markdown::Checkbox& box : checkboxes_) {
    if (box.mark < covered.size()) covered[box.mark] = ' ';
  }
  std::string plan;
  for (const std::string& line : Split(Trim(covered), '\n'))
    plan.append(TrimEnd(line)).append("\n");
  return plan;
}

}  // namespace bottega::task
