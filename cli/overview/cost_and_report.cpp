// `cost` and `report`
#include <fcntl.h>

#include <charconv>
#include <ctime>

#include "cli/handlers.hpp"
#include "cli/json_output.hpp"
#include "cli/render.hpp"
#include "cli/report/page.hpp"
#include "cli/task/steps.hpp"
#include "core/atdd/spec.hpp"
#include "core/task/folder.hpp"

namespace bottega::cli {
namespace {

/// A campaign's node counts with those below it, which only the tracker knows.
std::vector<overview::NamedWork> SubjectsToSum(Invocation& call) {
  const overview::KnownWork works(call.context(), call.repository());
  if (!call.arguments().Has("task")) return works.All();
  const overview::NamedWork top = GivenWork(call);
  if (top.kind != overview::Kind::kCampaign) return {top};
  campaign::Board board(call.context(), call.repository(), {}, campaign::Purpose::kReport);
  std::vector<overview::NamedWork> nodes;
  for (const campaign::NodeView& node : campaign::ListViews(board, top.id))
    nodes.push_back(works.Node(node.id));
  return nodes;
}

Styled InStyle(const Strings& cells, Style style) {
  Styled row;
  for (const std::string& cell : cells) row.push_back({cell, style});
  return row;
}

std::vector<Styled> CostLines(overview::Spending spending) {
  for (overview::WorkSum& sum : spending.by_task) {
    if (sum.kind == overview::Kind::kStory) sum.name.insert(0, "story ");
    if (sum.kind == overview::Kind::kCampaign) sum.name.insert(0, "node ");
  }
  std::vector<Styled> rows;
  const auto add = [&](const char* heading, const auto& sums) {
    rows.push_back(InStyle(overview::HeadingsOfSums(heading), Style::kDim));
    for (const overview::Sum& sum : sums) rows.push_back(InStyle(CellsOf(sum), Style::kPlain));
    rows.emplace_back();
  };
  add("task", spending.by_task);
  rows.front().insert(rows.front().end(), {{"last (UTC)", Style::kDim}, {"title", Style::kDim}});
  for (std::size_t row = 1; const overview::WorkSum& sum : spending.by_task) {
    constexpr std::size_t kToTheMinute = 16;
    constexpr std::size_t kTitleBytes = 50;
    rows[row].push_back({ReplaceAll(sum.last_at.substr(0, kToTheMinute), "T", " ")});
    rows[row++].push_back({Clipped(OneLine(sum.title), kTitleBytes)});
  }
  add("role", spending.by_role);
  add("model", spending.by_model);
  rows.push_back(InStyle(CellsOf(spending.total), Style::kBold));
  return InColumns(rows);
}

/// A span back from now, or the start of a day in the user's time zone.
EpochSeconds SinceFrom(Invocation& call) {
  if (!call.arguments().Has("--since")) return 0;
  const std::string text = Lowercase(Trim(call.arguments().Text("--since")));
  static const std::map<std::string, EpochSeconds> units{
      {"m", 60}, {"h", 3600}, {"d", 86400}, {"w", 604800}};
  std::uint16_t count = 0;
  const auto [unit, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error == std::errc() && units.contains(unit))
    return std::max<EpochSeconds>(0, call.clock().Now() - count * units.at(unit));

  std::tm day{.tm_isdst = -1};
  const char* rest = ::strptime(text.c_str(), "%Y-%m-%d", &day);
  if (rest != nullptr && *rest == 0) return std::mktime(&day);
  throw BadUsage(fmt::format("--since cannot be \"{}\"", text),
                 "give a span such as 90m, 12h or 7d, or a day such as 2026-12-01");
}

/// The receipts have a node's title. A task's may have changed, and a story's is its goal.
void AddTitles(Invocation& call, const std::vector<overview::NamedWork>& works,
               overview::Spending& spending) {
  auto work = works.begin();
  for (overview::WorkSum& sum : spending.by_task) {
    work = std::find_if(work, works.end(), [&](const auto& one) {
      return one.id == sum.name && one.kind == sum.kind;
    });
    try {
      if (sum.kind == overview::Kind::kTask)
        sum.title = task::Folder::ReadSummary(call.context(), work->directory).title;
      if (sum.kind == overview::Kind::kStory)
        sum.title =
            atdd::ReadContext(atdd::TextIn(work->directory / "spec" / atdd::kContextFile)).goal;
    } catch (const Error& error) {
      call.console().Warning(error.what());
    }
  }
}

}  // namespace

int Cost(Invocation& call) {
  const EpochSeconds since = SinceFrom(call);
  const std::vector<overview::NamedWork> works = SubjectsToSum(call);
  overview::Spending spending = overview::SpendingOf(works, since);
  AddTitles(call, works, spending);
  if (PrintJson(call.console(), spending)) return kExitDone;
  if (spending.total.dispatches == 0) {
    call.console().Progress(since == 0 ? "no agent has worked on this yet"
                                       : "no agent has worked on this since then");
  } else {
    call.console().Lines(CostLines(spending));
  }
  return kExitDone;
}

int Report(Invocation& call) {
  Console& console = call.console();
  const std::string output = call.arguments().Text("--output");
  if (output == "-" && console.is_json())
    throw BadUsage("the page and the JSON cannot both go to stdout", "give --output a file");
  const overview::NamedWork work = GivenWork(call);
  const std::string page =
      report::PageOf(GatherReport(call.context(), call.repository(), work),
                     ReadText(call.context().paths.profiles / "templates/report.css"),
                     IsoTime(call.clock().Now()));
  if (output == "-") {
    console.Raw(page);
    return kExitDone;
  }
  const fs::path file =
      fs::absolute(output.empty() ? work.directory / "report.html" : fs::path(output));
  if (output.empty()) fs::create_directories(work.directory);
  Descriptor::Open(file, O_WRONLY | O_CREAT | O_TRUNC).Write(page);
  if (!PrintJson(console, json::object{{"path", file.string()}})) console.Line(file.string());
  return kExitDone;
}

}  // namespace bottega::cli
