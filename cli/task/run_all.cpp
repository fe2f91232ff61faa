// `run --all`
#include <fmt/format.h>

#include "cli/handlers.hpp"
#include "cli/input.hpp"
#include "cli/json_output.hpp"
#include "cli/render.hpp"
#include "core/overview/status.hpp"
#include "core/system/log.hpp"
#include "core/task/backlog.hpp"
#include "core/task/catalog.hpp"

namespace bottega::cli {
namespace {

struct Unfinished {
  task::Summary summary;
  overview::Item item;
  int exit_code = kExitDone;
};

Unfinished UnfinishedOf(Invocation& call, const task::Prospect& prospect,
                        const task::ShortNames& names) {
  Unfinished left{task::Folder::ReadSummary(call.context(), prospect.directory)};
  left.item = overview::ItemOfTask(left.summary, overview::KnownWork::Task(prospect.directory),
                                   names.Of(left.summary.id));
  const bool is_over = left.item.attention == overview::Attention::kFinished;
  if (!prospect.obstacle.empty()) left.item.detail = prospect.obstacle;
  if (prospect.awaits_merge && left.summary.phase == task::Phase::kRemoved)
    left.item.detail = "its pull request is still open";
  if (!is_over && left.summary.stopped) {
    left.exit_code = kExitStopped;
  } else if (prospect.awaits_merge || (!is_over && left.summary.phase != task::Phase::kDone)) {
    left.exit_code = kExitWaiting;
  }
  return left;
}

int ReportBacklog(Invocation& call, const task::BacklogReport& report) {
  Console& console = call.console();
  std::vector<task::Summary> summaries;
  std::set<int> codes;
  std::optional<task::ShortNames> names;
  for (const task::Prospect& prospect : report.left) {
    if (!names) names.emplace(prospect.directory);
    try {
      const auto [summary, item, code] = UnfinishedOf(call, prospect, *names);
      if (item.attention == overview::Attention::kFinished && !prospect.awaits_merge) continue;
      codes.insert(code);
      summaries.push_back(summary);
      console.Line(fmt::format("{:<10}{}  {}", item.state, item.id, OneLine(item.title)));
      if (!item.detail.empty()) console.Line(fmt::format("{:<12}{}", "", item.detail));
      if (item.next && prospect.obstacle.empty())
        console.Line(fmt::format("{:<12}next: {}", "", *item.next));
    } catch (const Error&) {
      codes.insert(kExitStopped);  // The run has said why it cannot be read.
    }
  }
  if (summaries.empty()) console.Line("no task is left to do");
  PrintJson(console, summaries);
  if (codes.contains(kExitStopped) || report.had_error || call.run().steering().has_heard_stop())
    return kExitStopped;
  return codes.contains(kExitWaiting) ? kExitWaiting : kExitDone;
}

}  // namespace

int RunAll(Invocation& call) {
  const Arguments& arguments = call.arguments();
  RefuseFlags(arguments, {"task", "--waive-tests"}, "does not go with --all");
  const task::BacklogOptions options{.max_open = arguments.Count("--max-open", INT_MAX),
                                     .watches = arguments.Has("--watch"),
                                     .on_run = [](task::Task& task, const task::Dispatched& run) {
                                       task.reporter().Progress(RunLine(run));
                                     }};
  // A question would hold up all the other tasks.
  const bool takes_new_settings = arguments.Has("--new-settings");
  Run& run = call.run({.jobs = arguments.Count("--jobs", kMostJobs).value_or(1),
                       .budget_usd = arguments.Amount("--budget"),
                       .takes_new_settings = [=](const std::string& /*difference*/) {
                         return takes_new_settings;
                       }});
  CatchInterrupts();
  const fs::path tasks = task::Catalog(call.context(), call.repository()).directory();
  if (fs::exists(tasks)) LogToFile(tasks / "debug.log");
  return ReportBacklog(call, task::RunBacklog(run, options));
}

}  // namespace bottega::cli
