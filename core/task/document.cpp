#include "core/task/document.hpp"

#include <array>
#include <charconv>
#include <set>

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

/// What a list item's line starts with after its bullet, up to the size of "[ ] ".
std::string_view BoxIn(std::string_view line) {
  const std::size_t open = line.find_first_not_of(" \t-*+.)0123456789");
  return line.substr(std::min(open, line.size()), 4);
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
  const std::size_t first = saved.find('\r');
  if (first < saved.find('\n')) {
    line_end_ = saved.substr(first).starts_with("\r\n") ? "\r\n" : "\r";
  }
  Reread(0);
}

std::string Document::Saved() const {
  std::string saved = ReplaceAll(text_, "\n", line_end_);
  if (has_mark_) saved.insert(0, kByteOrderMark);
  return saved;
}

bool Document::IsSavedAs(std::string_view saved) const {
  return !has_mark_ && line_end_ == "\n" ? saved == text_ : saved == Saved();
}

void Document::Reread(std::size_t changed) {
  // No block is open at a heading with hashes, so all that was found before one stands.
  std::size_t from = 0;
  while (from == 0 && !sections_.empty()) {
    const Section& last = sections_.back();
    if (last.body <= changed && !last.is_underlined) from = last.begin;
    sections_.pop_back();
  }
  boxes_.erase(std::ranges::lower_bound(boxes_, from), boxes_.end());

  const auto add_section = [&](const markdown::Heading& heading) {
    if (heading.level > kSectionLevel) return;
    if (!sections_.empty()) sections_.back().end = heading.begin;
    sections_.push_back(
        {PartTitled(heading.title), heading.begin, heading.body, text_.size(), heading.underlined});
  };
  std::vector<std::size_t> narrow;
  const auto add_box = [&](std::string_view line, std::size_t begin) {
    const std::string_view start = BoxIn(line);
    if (!start.starts_with('[')) return;
    const std::size_t mark = begin + static_cast<std::size_t>(start.data() - line.data()) + 1;
    const std::string_view box = TrimEnd(start);
    if (box == "[ ]" || box == "[x]" || box == "[X]") boxes_.push_back(mark);
    if (TrimEnd(start.substr(0, 3)) == "[]") narrow.push_back(mark);
  };
  if (!sections_.empty()) sections_.back().end = text_.size();
  markdown::VisitBlocks(text_, {.heading = add_section, .item = add_box}, from);
  WidenBoxes(narrow);
}

// A box that was typed as "[]" gets its space, so that it can be ticked like any other.
void Document::WidenBoxes(const std::vector<std::size_t>& narrow) {
  const std::span<const std::size_t> marks = InToDoList(narrow);
  if (marks.empty()) return;
  std::string widened;
  std::size_t copied = marks.front();
  for (const std::size_t mark : marks) {
    widened.append(text_, copied, mark - copied).append(" ");
    copied = mark;
  }
  Splice(marks.front(), copied, widened);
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
  Reread(begin);
}

std::span<const std::size_t> Document::InToDoList(const std::vector<std::size_t>& marks) const {
  const auto section = Find(Part::kToDo);
  if (!section) return {};
  // People group items under headings of their own, so the list goes on down to the findings.
  const auto is_past = [&](const Section& later) {
    return later.begin > section->begin && later.part && later.part != Part::kDocs;
  };
  const auto past = std::ranges::find_if(sections_, is_past);
  return {std::ranges::lower_bound(marks, section->body),
          past == sections_.end() ? marks.end() : std::ranges::lower_bound(marks, past->begin)};
}

std::vector<Item> Document::Items() const {
  const std::span<const std::size_t> marks = InToDoList(boxes_);
  std::vector<Item> items;
  items.reserve(marks.size());
  for (const std::size_t mark : marks) {
    const std::string_view rest = std::string_view(text_).substr(mark + 2);
    const std::string_view words = Trim(rest.substr(0, rest.find('\n')));
    if (!words.empty())
      items.push_back({IdAtStartOf(words), text_[mark] != ' ', mark, std::string(words)});
  }
  return items;
}

void Document::Tick(const Strings& ids, bool ticked) {
  const std::set<std::string_view> wanted(ids.begin(), ids.end());
  for (const Item& item : Items()) {
    if (item.ticked != ticked && wanted.contains(item.id)) text_[item.mark] = ticked ? 'x' : ' ';
  }
}

int Document::AssignIds(int highest) {
  const std::vector<Item> items = Items();
  for (const Item& item : items) highest = std::max(highest, NumberOf(item.id));
  if (items.empty()) return highest;
  std::string numbered;
  std::size_t copied = items.front().mark;
  for (const Item& item : items) {
    if (!item.id.empty()) continue;
    const std::size_t after_box = item.mark + 2;
    numbered += fmt::format("{} [T{}]", text_.substr(copied, after_box - copied), ++highest);
    copied = after_box;
  }
  Splice(items.front().mark, copied, numbered);
  return highest;
}

std::string Document::Plan() const {
  std::string covered = text_.substr(0, PlaceFor(Part::kCommit));
  for (const std::size_t mark : boxes_) {
    if (mark < covered.size()) covered[mark] = ' ';
  }
  std::string_view rest = Trim(covered);
  std::string plan;
  plan.reserve(rest.size() + 1);
  // Only a line that ends in a space or a tab needs trimming. The others are copied together.
  const auto is_trailing = [](char one, char next) {
    return next == '\n' && (one == ' ' || one == '\t');
  };
  while (!rest.empty()) {
    const auto trailing = std::ranges::adjacent_find(rest, is_trailing);
    const std::string_view lines(rest.begin(), trailing);
    plan.append(lines.substr(0, lines.find_last_not_of(" \t") + 1)).append("\n");
    rest.remove_prefix(std::min(lines.size() + 2, rest.size()));
  }
  return plan;
}

}  // namespace bottega::task
