#include "cli/program.hpp"

#include <csignal>

#include "cli/parser.hpp"
#include "cli/setup/completion.hpp"
#include "core/dispatch/ticket.hpp"
#include "core/kit/worker.hpp"
#include "core/process/keeper.hpp"
#include "core/process/relay.hpp"
#include "core/system/log.hpp"

namespace bottega::cli {
namespace {

int RunCommandLine(Strings words, Console& console, Clock& clock) {
  if (!words.empty() && words.front() == kCompleteFlag) {
    Invocation invocation("complete", {}, console, clock);
    Complete(invocation, {words.begin() + 1, words.end()});
    return kExitDone;
  }
  const ParsedCommand parsed = Parse(std::move(words));
  if (parsed.command == nullptr) {
    console.Line(TrimEnd(parsed.text));
    return kExitDone;
  }
  if (parsed.verbose) {
    LogToStandardError();
    console.ShowNoLiveLines();
  }
  if (parsed.arguments.Has("--json")) console.UseJson();
  Invocation invocation(parsed.command->name, parsed.arguments, console, clock,
                        parsed.command->access);
  if (parsed.command->access == Access::kChanges) {
    RequirePerson(invocation.context().paths.data, invocation.name());
  }
  return parsed.command->run(invocation);
}

int Fail(Console& console, const Error& error) {
  console.Report(error);
  return static_cast<int>(error.kind());
}

}  // namespace

int Main(int argc, char** argv, Clock& clock) {
  if (argc == 1 && std::string_view(argv[0]) == kKeeperName) return KeeperMain();
  Strings words(argv + std::min(argc, 1), argv + argc);
  ReserveStandardDescriptors();
  git::ForgetInheritedRepository();
  // A closed pipe or a file size limit shows as a failed write, which can be handled.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, exit codes would be lost.
  Console console;
  try {
    if (words == Strings{kit::kWorkerFlag}) return kit::WorkerMain();
    if (words == Strings{kRelayFlag}) return RelayMain();
    const int exit_code = RunCommandLine(std::move(words), console, clock);
    const std::optional<Error>& failure = console.failure();
    return failure ? Fail(console, *failure) : exit_code;
  } catch (const std::exception& error) {
    return Fail(console, ErrorOf(error));
  }
}

}  // namespace bottega::cli
