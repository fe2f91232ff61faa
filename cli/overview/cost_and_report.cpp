// `cost` and `report`
#include <fcntl.h>

#include "cli/handlers.hpp"
#include "cli/json_output.hpp"
#include "cli/render.hpp"
#include "cli/report/page.hpp"
#include "cli/task/steps.hpp"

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
  add("role", spending.by_role);
  add("model", spending.by_model);
  rows.push_back(InStyle(CellsOf(spending.total), Style::kBold));
  return InColumns(rows);
}

}  // namespace

int Cost(Invocation& call) {
  const overview::Spending spending = overview::SpendingOf(SubjectsToSum(call));
  if (PrintJson(call.console(), spending)) return kExitDone;
  if (spending.total.dispatches == 0) {
    call.console().Progress("no agent has worked on this yet");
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
