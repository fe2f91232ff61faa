#include "cli/render.hpp"

#include <bottega/json.hpp>
#include <fmt/format.h>

#include "cli/terminal/styled.hpp"
#include "core/dispatch/receipt.hpp"

namespace bottega::cli {
namespace {

std::string LastSignal(const std::vector<task::Dispatched>& runs) {
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
    if (!run->signal) continue;
    return fmt::format("{} by {} (run {}): {}", *run->signal, run->role,
                       RunName(run->seq, run->role), run->reason);
  }
  return {};
}

std::string RunTable(const std::vector<task::Dispatched>& runs) {
  std::vector<Strings> rows{{"seq", "role", "profile", "status", "reason", "signal", "duration"}};
  for (const task::Dispatched& run : runs) {
    const bool needs_reason =
        run.status == RunStatus::kFailed || (run.signal && run.signal != run.outcome);
    const std::string signal = run.signal.value_or(run.outcome == "no-signal" ? run.outcome : "-");
    rows.push_back({fmt::format("{:03}", run.seq), run.role, run.profile, sdk::NameOf(run.status),
                    needs_reason ? run.outcome : "-", signal,
                    run.status == RunStatus::kRunning ? "-" : DurationText(run.duration_ms)});
  }
  return Table(rows);
}

}  // namespace

std::string Field(const std::string& name, const std::string& value) {
  return value.empty() ? "" : fmt::format("{:<10}{}\n", name, value);
}

std::string Table(const std::vector<Strings>& rows) {
  std::vector<Styled> cells;
  for (const Strings& row : rows) {
    Styled& line = cells.emplace_back();
    for (const std::string& text : row) line.push_back({text});
  }
  Strings lines;
  for (const Styled& line : InColumns(cells)) lines.push_back(Painted(line, false));
  return Join(lines, "\n");
}

std::string RunLine(const task::Dispatched& run) {
  return fmt::format("{:03} {} {} {} → {} ({})", run.seq, run.role, run.profile, run.model,
                     run.outcome, DurationText(run.duration_ms));
}

std::string StopText(const engine::Stop& stop) {
  std::string text = stop.reason;
  if (!stop.detail.empty()) text += ": " + stop.detail;
  if (stop.resets_at) text += fmt::format(" (until {})", LocalTime(*stop.resets_at));
  return text;
}

std::string StoppedText(const engine::Stop& stop) {
  return (stop.reason.starts_with("stopped") ? "" : "stopped: ") + StopText(stop);
}

std::string ApprovalText(const std::string& id, const task::ApprovalReport& report) {
  std::string text = fmt::format("approved {}\n", id);
  for (const auto& [use, profile] : report.bindings) {
    text += fmt::format("  {:<11} {} ({}, {}, effort {})\n", use.role, use.profile, profile.harness,
                        profile.model, profile.effort);
  }
  const auto [lowest, highest] = std::ranges::minmax(
      report.items, {}, [](const std::string& item) { return std::pair(item.size(), item); });
  text += Field("rounds", std::to_string(report.rounds));
  text += Field("plan", "sha256 " + report.plan_sha256.substr(0, 12));
  text += Field("to-do", fmt::format("{}, {}..{}; {}", Counted(report.items.size(), "item"), lowest,
                                     highest, Counted(report.new_ids, "new id")));
  return std::string(TrimEnd(text));
}

std::string TaskText(const task::View& view) {
  std::string text = Field("task", view.id) + Field("title", view.title);
  text += Field("task.md", ShortPath(view.task_dir / "task.md"));
  text += Field("worktree", ShortPath(view.worktree));
  text += Field("branch", fmt::format("{} (from {})", view.branch, view.base));
  text += Field("phase", sdk::NameOf(view.phase));
  if (view.rounds > 0) text += Field("round", fmt::format("{} of {}", view.round, view.rounds));
  text += Field("next", view.next_role.value_or(""));
  text += Field("signal", LastSignal(view.runs));
  if (view.stopped) text += Field("stopped", StopText(*view.stopped));
  for (const engine::Proof& checked : view.floors)
    text += Field("floor", checked.floor + ": " + checked.detail);
  text += Field("waived", view.tests_waived.value_or(""));
  for (const std::string& note : view.notes) text += Field("note", Clipped(OneLine(note), 200));
  if (view.cost_usd) text += Field("cost", MoneyText(view.cost_usd) + " reported");
  if (view.pull_request) text += Field("pr", view.pull_request->url);
  return view.runs.empty() ? std::string(TrimEnd(text)) : text + "\n" + RunTable(view.runs);
}

std::string ShortPath(const fs::path& path) {
  const auto home = GetVariable("HOME");
  if (!home || *home == "/" || !IsWithin(path, *home)) return path;
  return "~" / path.lexically_relative(*home);
}

void SayHowToMerge(Console& console, const Forge& forge, const sdk::Pull& pull) {
  const std::string commands = MergeCommandsFor(forge, pull);
  if (!commands.empty()) console.Progress(fmt::format("to merge #{}: {}", pull.number, commands));
}

}  // namespace bottega::cli
