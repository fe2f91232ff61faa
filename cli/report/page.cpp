#include "cli/report/page.hpp"

#include <bottega/json.hpp>
#include <fmt/core.h>

#include "cli/report/chapter.hpp"
#include "core/system/clock.hpp"

namespace bottega::report {
namespace {

constexpr const char* kHead = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
)";

Html Fact(const char* name, const Html& value) {
  return value.empty() ? value : Tag("div", "", Tag("dt", "", name) + Tag("dd", "", value));
}

Html HeaderOf(const overview::Report& report) {
  const overview::Chapter& top = report.chapters.front();
  std::int64_t milliseconds = 0;
  for (const overview::Chapter& chapter : report.chapters) {
    for (const overview::Moment& moment : chapter.moments)
      milliseconds += moment.receipt ? moment.receipt->duration_ms : 0;
  }
  const overview::Sum& total = report.spending.total;
  const Html facts = Fact("State", Badge(top.state, top.tone)) +
                     Fact("Tests", Badge(top.tests.word, top.tests.tone)) +
                     Fact("Dispatches", std::to_string(total.dispatches)) +
                     Fact("Agents' time", DurationText(milliseconds)) +
                     Fact("Cost", CostText(total)) +
                     Fact("Pull request", Address(top.pull_request));
  return Tag("header", {{"id", AnchorOf(top.id)}},
             Tag("p", "muted", fmt::format("bottega {} {}", sdk::NameOf(report.kind), top.id)) +
                 Tag("h1", "", top.title.empty() ? top.id : top.title) + Tag("dl", "facts", facts));
}

Html NeedsOf(const overview::Report& report) {
  Html needs;
  for (const overview::Item& item : report.needs) {
    const Html whose =
        report.chapters.size() > 1 ? Tag("code", "", item.id) + " is " + item.state + ": " : Html();
    needs += Tag(
        "p", "",
        whose + Sentence(item.detail) + Html::Open("br") + Tag("code", "", item.next.value_or("")));
  }
  return needs.empty() ? needs
                       : Tag("aside", "card is-warning", Tag("strong", "", "Needs you") + needs);
}

class TreeWriter {
 public:
  explicit TreeWriter(const std::vector<overview::Chapter>& chapters) {
    for (const overview::Chapter& chapter : chapters) {
      by_id_[chapter.id] = &chapter;
      if (&chapter != chapters.data()) children_[chapter.parent].push_back(&chapter);
    }
  }

  Html Item(const overview::Chapter& chapter) {
    Html line = Badge(chapter.state, chapter.tone) + " " + LinkTo(chapter.id);
    for (const char* lead = " after "; const std::string& id : chapter.after)
      line += Tag("span", "muted after", std::exchange(lead, ", ") + LinkTo(id));
    if (!chapter.reason.empty()) line += Tag("div", "muted", Sentence(chapter.reason));
    Html below;
    for (const overview::Chapter* child : children_[chapter.id]) below += Item(*child);
    return Tag("li", "", below.empty() ? line : line + Tag("ul", "", below));
  }

 private:
  Html LinkTo(const std::string& id) const {
    if (!by_id_.contains(id)) return id;
    return LinkWithin(AnchorOf(id), Tag("code", "", id) + " " + by_id_.at(id)->title);
  }

  std::map<std::string, const overview::Chapter*> by_id_;
  std::map<std::string, std::vector<const overview::Chapter*>> children_;
};

Html PartOf(const overview::Chapter& chapter) {
  const Html summary = Tag("code", "", chapter.id) + " " + Tag("strong", "", chapter.title) + " " +
                       Badge(chapter.state, chapter.tone);
  const Html pull = chapter.pull_request.empty()
                        ? Html()
                        : Tag("p", "", "Pull request: " + Address(chapter.pull_request));
  // The anchor is inside, so that a link to it opens the fold.
  const Html body = Tag("div", {{"id", AnchorOf(chapter.id)}}, pull + ChapterBody(chapter, "h3"));
  return Tag("div", "part", Fold(summary, body, chapter.tone == overview::Tone::kBad));
}

Html Row(const char* cell, const Strings& texts) {
  Html cells;
  for (const std::string& text : texts) cells += Tag(cell, "", text);
  return Tag("tr", "", cells);
}

Html CostOf(const overview::Spending& spending) {
  if (spending.total.dispatches == 0) return {};
  Html rows;
  const auto add = [&](const char* heading, const auto& sums) {
    rows += Row("th", overview::HeadingsOfSums(heading));
    for (const overview::Sum& sum : sums) rows += Row("td", CellsOf(sum));
  };
  if (spending.by_task.size() > 1) add("node", spending.by_task);
  add("role", spending.by_role);
  add("model", spending.by_model);
  rows += Row("th", CellsOf(spending.total));
  return Section("h2", "Cost", Tag("div", "scrolls", Tag("table", "cost", rows)));
}

}  // namespace

std::string PageOf(const overview::Report& report, const std::string& style_sheet,
                   const std::string& written_at) {
  const overview::Chapter& top = report.chapters.front();
  Html caveats;
  for (const std::string& caveat : top.caveats) caveats += Tag("p", "lead", Sentence(caveat));
  Html body = HeaderOf(report) + (caveats.empty() ? caveats : Tag("aside", "card is-bad", caveats));
  body += NeedsOf(report);
  Html parts;
  for (const overview::Chapter& chapter : report.chapters) {
    if (&chapter != &top) parts += PartOf(chapter);
  }
  if (!parts.empty())
    body += Section("h2", "Tree", Tag("ul", "tree", TreeWriter(report.chapters).Item(top)));
  body += ChapterBody(top, "h2");
  body += Section("h2", report.kind == overview::Kind::kStory ? "Scenarios" : "Nodes", parts);
  body += CostOf(report.spending);
  body += Tag("footer", "muted",
              fmt::format("Written by bottega {} at {}. Times are in UTC.", Version(), written_at));
  const Html page = Html::Trusted(kHead) +
                    Tag("title", "", top.title.empty() ? top.id : top.title) +
                    Tag("style", "", Html::Trusted(style_sheet)) + Html::Close("head") +
                    Tag("body", "", Tag("main", "", body)) + Html::Close("html");
  return page.markup() + "\n";
}

}  // namespace bottega::report
