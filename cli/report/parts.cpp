#include "cli/report/parts.hpp"

#include <array>

#include <fmt/core.h>

#include "core/system/hash.hpp"

namespace bottega::report {
namespace {

/// One file of a patch.
struct FileDiff {
  std::string name;
  bool is_in_hunks = false;
  int added = 0;
  int removed = 0;
  int lines = 0;
  Html body;

  void TakeHeader(const std::string& line) {
    for (const std::string_view lead : {"--- a/", "+++ b/", "rename to "}) {
      if (line.starts_with(lead)) name = TrimEnd(line.substr(lead.size()));
    }
    const bool is_plumbing =
        line.starts_with("index ") || line.starts_with("--- ") || line.starts_with("+++ ");
    if (!is_plumbing) body += Tag("span", "hunk", line + "\n");
  }

  void Take(const std::string& line) {
    is_in_hunks = is_in_hunks || line.starts_with("@@");
    if (!is_in_hunks) return TakeHeader(line);
    ++lines;
    if (line.starts_with('+')) {
      ++added;
      body += Tag("span", "added", line + "\n");
    } else if (line.starts_with('-')) {
      ++removed;
      body += Tag("span", "removed", line + "\n");
    } else {
      body += Tag("span", line.starts_with("@@") ? "hunk" : "", line + "\n");
    }
  }
};

}  // namespace

const char* ClassOf(overview::Tone tone) {
  constexpr std::array kClasses{"neutral", "good", "warning", "bad"};
  return kClasses.at(static_cast<std::size_t>(tone));
}

Html Badge(const std::string& text, overview::Tone tone) {
  if (text.empty()) return {};
  return Tag("span", {{"class", std::string("badge ") + ClassOf(tone)}}, text);
}

Html Sentence(std::string_view text) {
  if (std::ranges::count(text, '`') % 2 != 0) return text;
  Html html;
  for (bool is_code = false; const std::string& piece : Split(text, '`')) {
    html += is_code ? Tag("code", "", piece) : Html(piece);
    is_code = !is_code;
  }
  return html;
}

Html Address(const std::string& url) {
  if (!url.starts_with("https://") && !url.starts_with("http://")) return url;
  return Tag("a", {{"href", url}, {"rel", "noreferrer"}}, url);
}

Html LinkWithin(const std::string& anchor, const Html& content) {
  return Tag("a", {{"href", "#" + anchor}}, content);
}

Html Section(const char* heading, const char* title, const Html& content) {
  return content.empty() ? content : Tag("section", "", Tag(heading, "", title) + content);
}

Html Fold(const Html& summary, const Html& content, bool is_open) {
  return Tag("details", is_open ? markdown::Attributes{{"open", ""}} : markdown::Attributes{},
             Tag("summary", "", summary) + content);
}

Html DiffView(const overview::Diff& diff, bool is_open) {
  constexpr std::string_view kStart = "diff --git ";
  constexpr int kMostLinesUnasked = 150;
  std::vector<FileDiff> files;
  for (const std::string& line : Split(diff.patch, '\n')) {
    if (line.starts_with(kStart)) {
      files.push_back({.name = line.substr(kStart.size())});
    } else if (!files.empty()) {
      files.back().Take(line);
    }
  }
  Html html;
  for (const FileDiff& file : files) {
    const Html summary = Tag("code", "", file.name) + " " +
                         Tag("span", "good", fmt::format("+{}", file.added)) + " " +
                         Tag("span", "bad", fmt::format("−{}", file.removed));
    html +=
        Fold(summary, Tag("pre", "diff", file.body), is_open && file.lines <= kMostLinesUnasked);
  }
  return diff.remark.empty() ? html : html + Tag("p", "muted", diff.remark);
}

std::string AnchorOf(const std::string& chapter_id) {
  constexpr std::size_t kLongest = 40;
  return fmt::format("{}-{}", Slug(chapter_id, kLongest), Sha256(chapter_id).substr(0, 6));
}

}  // namespace bottega::report
