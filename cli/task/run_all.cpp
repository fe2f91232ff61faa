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

struct BacklogObserver : task::Observer {
  void RunEnded(task::Task& task, const task::Dispatched& run) override {
    task.reporter().Progress(RunLine(run));
  }
  void PullOpened(task::Task& task, const task::PullReport& report) override {
    task.reporter().Progress(report.pull.url);
  }
};

struct Unfinished {
  task::Summary summary;
  overview::Item item;
  int exit_code = kExitDone;
};

Unfinished UnfinishedOf(Invocation& call, const task::BacklogItem& row,
                        const task::ShortNames& names) {
  Unfinished left{task::Folder::ReadSummary(call.context(), row.directory)};
  left.item = overview::ItemOfTask(left.summary, overview::KnownWork::Task(row.directory),
                                   names.Of(left.summary.id));
  const bool is_over = left.item.attention == overview::Attention::kFinished;
  if (!row.obstacle.empty()) left.item.detail = row.obstacle;
  if (row.awaits_merge && left.summary.phase == task::Phase::kRemoved)
    left.item.detail = "its pull request is still open";
  if (!is_over && left.summary.stopped) {
    left.exit_code = kExitStopped;
  } else if (row.awaits_merge || (!is_over && left.summary.phase != task::Phase::kDone)) {
    left.exit_code = kExitWaiting;
  }
  return left;
}

int ReportBacklog(Invocation& call, const task::BacklogReport& report) {
  Console& console = call.console();
  std::vector<task::Summary> summaries;
  std::set<int> codes;
  std::optional<task::ShortNames> names;
  for (const task::BacklogItem& row : report.left) {
    if (!names) names.emplace(row.directory);
    try {
      const auto [summary, item, code] = UnfinishedOf(call, row, *names);
      if (item.attention == overview::Attention::kFinished && !row.awaits_merge) continue;
      codes.insert(code);
      summaries.push_back(summary);
      console.Line(fmt::format("{:<10}{}  {}", item.state, item.id, OneLine(item.title)));
      if (!item.detail.empty()) console.Line(fmt::format("{:<12}{}", "", item.detail));
      if (item.next && row.obstacle.empty())
        console.Line(fmt::format("{:<12}next: {}", "", *item.next));
    } catch (const std::exception&) {
      codes.insert(kExitStopped);  // The survey has already warned that the task is unreadable.
    }
  }
  if (summaries.empty()) console.Line("no task is left to do");
  PrintJson(console, summaries);
  if (codes.contains(kExitStopped) || report.had_error ||
      call.session().steering().has_heard_stop())
    return kExitStopped;
  return codes.contains(kExitWaiting) ? kExitWaiting : kExitDone;
}

}  // namespace

int RunAll(Invocation& call) {
  const Arguments& arguments = call.arguments();
  RefuseFlags(arguments, {"task", "--waive-tests", "--no-auto-merge"}, "does not go with --all");
  CatchInterrupts();
  const fs::path tasks = task::Catalog(call.context(), call.repository()).directory();
  if (fs::exists(tasks)) LogToFile(tasks / "debug.log");
  BacklogObserver observer;
  return ReportBacklog(call, task::RunBacklog(call.session(), observer));
}

}  // namespace bottega::cli
