#include "cli/report/chapter.hpp"

#include <array>
#include <utility>

#include <fmt/core.h>

#include "core/system/clock.hpp"

namespace bottega::report {
namespace {

using overview::Chapter;
using overview::Moment;
using overview::MomentKind;

bool HasCard(const Moment& moment) {
  return moment.kind == MomentKind::kDispatch || !moment.text.empty() ||
         (moment.kind == MomentKind::kFloor && moment.name.ends_with("tests") &&
          (moment.tone != overview::Tone::kGood ||
           !Has(Strings{proof::kKeptTests, proof::kNewTests}, moment.name)));
}

std::string CardAnchor(const Chapter& chapter, const Moment& moment) {
  return fmt::format("{}-{}", AnchorOf(chapter.id), &moment - chapter.moments.data());
}

/// "16:34:05", with the date before it when that is another than the last one's.
std::string TimeCell(const std::string& at, std::string& last_date) {
  const std::size_t split = std::min(at.find('T'), at.size());
  const std::string date = at.substr(0, split);
  const std::string time = at.substr(std::min(split + 1, at.size()), 8);
  return std::exchange(last_date, date) == date ? time : date + " " + time;
}

Html TimeBar(const Receipt& receipt, std::int64_t longest) {
  const std::string width =
      fmt::format("width:{}%", std::max<std::int64_t>(2, 100 * receipt.duration_ms / longest));
  return Tag("span", "track", Tag("span", {{"class", "bar"}, {"style", width}}, "")) +
         DurationText(receipt.duration_ms);
}

Html TimelineRow(const Chapter& chapter, const Moment& moment, std::int64_t longest,
                 std::string& date) {
  constexpr std::size_t kDetailBytes = 240;
  constexpr std::array kClasses{"dispatch", "floor", "event"};
  const Html name =
      HasCard(moment) ? LinkWithin(CardAnchor(chapter, moment), moment.name) : Html(moment.name);
  return Tag("tr", kClasses.at(static_cast<std::size_t>(moment.kind)),
             Tag("td", "time", TimeCell(moment.at, date)) + Tag("td", "name", name) +
                 Tag("td", "", Badge(moment.outcome, moment.tone)) +
                 Tag("td", "detail", Sentence(Clipped(OneLine(moment.detail), kDetailBytes))) +
                 Tag("td", "took", moment.receipt ? TimeBar(*moment.receipt, longest) : ""));
}

Html TimelineOf(const Chapter& chapter) {
  std::int64_t longest = 1;
  for (const Moment& moment : chapter.moments) {
    if (moment.receipt) longest = std::max(longest, moment.receipt->duration_ms);
  }
  Html rows;
  std::string date;
  for (int round = 0; const Moment& moment : chapter.moments) {
    if (std::exchange(round, moment.round) != moment.round && round != 0)
      rows += Tag("tr", "round", Tag("th", {{"colspan", "5"}}, fmt::format("Round {}", round)));
    rows += TimelineRow(chapter, moment, longest, date);
  }
  return rows.empty() ? rows : Tag("div", "scrolls", Tag("table", "timeline", rows));
}

std::string FactsOf(const Receipt& receipt) {
  Strings facts = overview::ExpenseOf(receipt);
  facts.insert(facts.begin(), receipt.models_reported.empty()
                                  ? receipt.model_requested + " (unverified)"
                                  : Join(receipt.models_reported, ", "));
  if (!receipt.launcher.empty()) facts.push_back(receipt.launcher + " on " + receipt.host);
  return Join(facts, " · ");
}

Html DispatchBody(const Moment& moment) {
  Html body;
  for (const std::string& warning : moment.receipt->warnings)
    body += Tag("p", "warning", "It " + warning);
  const Html message = Tag("div", "prose", markdown::Rendered(moment.text));
  // The answer of a role that neither edits nor judges is a paper, which is shown above.
  const bool is_news =
      moment.receipt->may_edit || moment.receipt->signal || moment.receipt->failure;
  if (!moment.text.empty()) body += is_news ? message : Fold("Its answer", message, false);
  return body + DiffView(moment.diff, true);
}

Html Card(const Chapter& chapter, const Moment& moment) {
  Html head = Tag("strong", "", moment.name) + " " + Badge(moment.outcome, moment.tone);
  head += Tag("span", "muted", moment.receipt ? FactsOf(*moment.receipt) : "run by bottega");
  Html body = moment.detail.empty() ? Html() : Tag("p", "lead", Sentence(moment.detail));
  if (moment.receipt) {
    body += DispatchBody(moment);
  } else if (!moment.text.empty()) {
    body += Fold("The end of its output", Tag("pre", "", moment.text),
                 moment.tone != overview::Tone::kGood);
  }
  return Tag("article",
             {{"id", CardAnchor(chapter, moment)},
              {"class", std::string("card is-") + ClassOf(moment.tone)}},
             Tag("header", "", head) + body);
}

Html CardsOf(const Chapter& chapter) {
  Html cards;
  for (int round = 0; const Moment& moment : chapter.moments) {
    if (!HasCard(moment)) continue;
    if (std::exchange(round, moment.round) != moment.round && round != 0)
      cards += Tag("h3", "", fmt::format("Round {}", round));
    cards += Card(chapter, moment);
  }
  return cards;
}

Html FindingsOf(const Chapter& chapter) {
  Html cards;
  for (const engine::Finding& finding : chapter.findings) {
    const auto tone = finding.is_accepted() ? overview::Tone::kWarning : overview::Tone::kBad;
    const Html head = Tag("strong", "", finding.name) + " " +
                      Badge(finding.is_accepted() ? "accepted" : "not accepted", tone) +
                      Tag("span", "muted", finding.floor);
    Html body = Tag("p", "lead", Sentence(finding.detail));
    if (finding.is_accepted())
      body += Tag("p", "", fmt::format("Accepted by {}: {}", finding.accepted_by, finding.reason));
    cards += Tag("article", {{"class", std::string("card is-") + ClassOf(tone)}},
                 Tag("header", "", head) + body);
  }
  return cards;
}

Html PapersOf(const Chapter& chapter) {
  constexpr std::size_t kLongestUnasked = 6000;
  Html papers;
  for (const overview::Paper& paper : chapter.papers) {
    const Html text = paper.is_markdown ? Tag("div", "prose", markdown::Rendered(paper.text))
                                        : Tag("pre", "", paper.text);
    papers += Fold(Tag("strong", "", paper.title), text, paper.text.size() <= kLongestUnasked);
  }
  return papers;
}

}  // namespace

Html ChapterBody(const Chapter& chapter, const char* heading) {
  return Section(heading, "Findings", FindingsOf(chapter)) +
         Section(heading, "Timeline", TimelineOf(chapter)) +
         Section(heading, "Plan", PapersOf(chapter)) +
         Section(heading, "Work and evidence", CardsOf(chapter)) +
         Section(heading, "The whole change", DiffView(chapter.change, false));
}

}  // namespace bottega::report
