#include "core/dispatch/shell.hpp"

#include "core/dispatch/agent_keys.hpp"
#include "core/dispatch/launcher.hpp"
#include "core/dispatch/ticker.hpp"
#include "core/dispatch/tool_variables.hpp"
#include "core/system/bounded_log.hpp"
#include "core/system/interrupt.hpp"

namespace bottega {

Ending LaunchShell(const JobContext& job, const git::Git& worktree, const ShellCommand& command) {
  // A folder that the tree lacks is a failure of the command, and no fault of bottega's.
  const std::string enter =
      command.folder.empty() ? "" : ShellLine({"cd", "./" + command.folder}) + " || exit 127\n";
  // `ulimit` fails where a lower limit is in force already.
  const std::string limit = command.limits_memory ? "ulimit -d 4194304 2>/dev/null\n" : "";
  Job process{.argv = {"/bin/sh", "-c", limit + enter + command.line, "sh"},
              .cwd = worktree.directory(),
              .environment = CurrentEnvironment(),
              .timeout_seconds = command.timeout_seconds};
  process.argv.insert(process.argv.end(), command.arguments.begin(), command.arguments.end());
  SetAll(process.environment, command.variables);
  if (command.confined) {
    Confine(job, worktree, process.environment);
    WithholdAgentKeys(job.context, process.environment);
  }
  SetToolVariables(job,
                   {.kind = command.confined ? JobKind::kTests : JobKind::kSetup,
                    .worktree = worktree.directory(),
                    .line = command.line,
                    .additions = command.additions},
                   process.environment);

  BoundedLog log(command.log, job.masker);
  Ticker ticker(job,
                {.name = command.confined ? "tests" : "setup", .detail = OneLine(command.line)});
  const auto on_output = [&](std::string_view bytes) {
    log.Write(bytes);
    ticker.TakeOutput(bytes);
    if (command.on_output) command.on_output(bytes);
  };
  const Reach reach{.writes_worktree = true, .writable = command.writable};
  Ending ending = Launch(job, {.launcher = command.launcher, .reach = reach}, process,
                         {.on_output = on_output});
  log.Write(ending.detail);
  if (ending.exit_code != 0 && !ending.refused_write.empty())
    log.Write(ending.refused_write + "\n");
  log.Finish();
  return ending;
}

void RequireOwnEnding(const Ending& ending) {
  if (ending.cause == EndCause::kInterrupted) throw Cancelled();
  if (ending.cause == EndCause::kLost) throw LauncherError(StopForLost(ending));
}

std::string TailOfLog(const fs::path& log) {
  constexpr std::size_t kTailBytes = 6000;
  if (!fs::is_regular_file(log)) return {};
  return std::string(TrimEnd(Printable(Normalized(ReadTail(log, kTailBytes)))));
}

}  // namespace bottega
