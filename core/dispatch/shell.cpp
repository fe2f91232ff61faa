#include "core/dispatch/shell.hpp"

#include <fmt/core.h>

#include "core/dispatch/launcher.hpp"
#include "core/dispatch/ticker.hpp"
#include "core/system/bounded_log.hpp"
#include "core/system/interrupt.hpp"

namespace bottega {
namespace {

void UndoEdits(const JobSite& site, Workspace& workspace, const std::string& tree,
               const ShellCommand& command) {
  const std::string edited = workspace.Refresh().tree;
  if (edited == tree) return;
  const std::string ref = workspace.KeepEverything("saved/" + command.log.stem().string());
  workspace.Restore(tree);
  site.context.reporter.Warning(
      fmt::format("{} changed while `{}` ran; that was undone, and is kept as {}",
                  Summarize(git::ChangedPaths(workspace.git(), tree, edited)), command.line, ref));
}

}  // namespace

Ending RunShell(const JobSite& site, Workspace& workspace, const ShellCommand& command) {
  Job job{.argv = {"/bin/sh", "-c", command.line, "sh"},
          .cwd = workspace.path(),
          .environment = CurrentEnvironment(),
          .timeout_seconds = command.timeout_seconds};
  job.argv.insert(job.argv.end(), command.arguments.begin(), command.arguments.end());
  if (command.confined) {
    Confine(site, workspace, job.environment);
    // Some runners would otherwise watch for changes, and never end.
    job.environment["CI"] = "true";
  }

  const std::string tree = workspace.Current().tree;
  workspace.BeginVisit();
  workspace.OpenView(site.base, false);
  BoundedLog log(command.log, site.masker);
  Ticker ticker(site,
                {.name = command.confined ? "tests" : "setup", .detail = OneLine(command.line)});
  const auto on_output = [&](std::string_view bytes) {
    log.Write(bytes);
    ticker.TakeOutput(bytes);
  };
  Ending ending = Launch(site, {.launcher = command.launcher, .reach = {.writes_worktree = true}},
                         job, {.on_output = on_output});
  log.Write(ending.detail);
  log.Finish();
  for (const std::string& remark : workspace.CloseView())
    site.context.reporter.Warning(fmt::format("`{}` {}", command.line, remark));
  UndoEdits(site, workspace, tree, command);
  if (ending.cause == EndCause::kInterrupted) throw InterruptedError();
  if (ending.cause == EndCause::kLost) throw LauncherError(StopForLost(ending));
  return ending;
}

std::string TailOfLog(const fs::path& log) {
  constexpr std::size_t kTailBytes = 6000;
  if (!fs::is_regular_file(log)) return {};
  return std::string(TrimEnd(Printable(Normalized(ReadTail(log, kTailBytes)))));
}

}  // namespace bottega
