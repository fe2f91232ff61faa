// The commands that agents and harnesses run.
#include "cli/handlers.hpp"
#include "cli/json_output.hpp"
#include "cli/task/steps.hpp"
#include "core/dispatch/guard.hpp"
#include "core/dispatch/signal.hpp"

namespace bottega::cli {
namespace {

/// A task stands for its live run.
fs::path RunDirNamed(Invocation& call, const std::string& where) {
  const bool is_directory = Contains(where, "/") || where == ".";
  if (is_directory && !fs::is_directory(where)) {
    throw BadUsage("there is no directory " + where, "use the command that your prompt gives");
  }
  fs::path directory = is_directory ? fs::path(where) : FindTask(call, where);
  for (const fs::path& run_dir : ListDirectory(directory / "runs")) {
    if (ReadTicket(run_dir)) return run_dir;
  }
  return directory;
}

}  // namespace

int SendSignal(Invocation& call) {
  const Arguments& arguments = call.arguments();
  const Signal given{arguments.Text("signal"), arguments.Text("reason"),
                     arguments.List("--uncheck"), arguments.List("--accept")};
  const Signal recorded =
      GiveSignal(RunDirNamed(call, arguments.Text("where")), given, call.clock().Now());
  if (!PrintJson(call.console(), recorded)) call.console().Line("recorded " + recorded.signal);
  return kExitDone;
}

int RunGuard(Invocation& /*call*/) {
  Guard(Descriptor::StandardInput().ReadAll());
  return kExitDone;
}

}  // namespace bottega::cli
