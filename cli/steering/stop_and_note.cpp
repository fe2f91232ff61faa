#include <fmt/format.h>

#include "cli/handlers.hpp"
#include "cli/json_output.hpp"
#include "cli/task/steps.hpp"
#include "core/node/stop_requests.hpp"
#include "core/overview/steerable.hpp"

namespace bottega::cli {
namespace {

/// Waits briefly for the stopped command to exit, so that the next one finds the work unlocked.
void AwaitRelease(const overview::NamedWork& work) {
  constexpr double kPatienceSeconds = 5;
  if (Contains(work.id, "/")) return;  // A scenario shares its story's lock, which stays held.
  const Deadline patience = Deadline::After(kPatienceSeconds);
  while (work.IsAtWork() && !patience.passed()) AwaitNextTry();
}

}  // namespace

int StopWork(Invocation& call) {
  const Arguments& arguments = call.arguments();
  Console& console = call.console();
  const bool stops_all = arguments.Has("--all");
  if (stops_all && arguments.Has("task"))
    throw BadUsage("--all takes no name", "leave out one of them");
  CatchInterrupts();
  overview::NamedWork work;
  if (!stops_all) {
    const std::string name =
        arguments.Has("task") ? arguments.Text("task") : TaskHere(call).filename().string();
    work = overview::FindSteerable(call.context(), call.repository(), name);
  }
  const RequestOutcome outcome =
      SendRequest(call.repository(), {RequestKind::kStop, work.directory});
  if (PrintJson(console, json::object{{"stopped", sdk::ToJson(outcome.reached)}}) && stops_all)
    return kExitDone;
  if (outcome.reached.empty()) {
    console.Line(stops_all ? "nothing is at work here"
                           : fmt::format("nothing of {} is at work", work.id));
    if (outcome.listeners > 0 && !stops_all) console.Line("no run that is under way will start it");
    return kExitDone;
  }
  if (!stops_all) AwaitRelease(work);
  console.Line(fmt::format("stopped {}; the work is kept", Summarize(outcome.reached)));
  console.Line("next: " + (stops_all
                               ? "bottega status"
                               : overview::WayOnFor(call.context(), call.repository(), work)));
  return kExitDone;
}

int LeaveNoteOn(Invocation& call) {
  const Arguments& arguments = call.arguments();
  // Inside a task's worktree, the one argument is the note.
  const bool names_work = arguments.Has("text");
  if (!arguments.Has("task")) throw BadUsage("the note is missing", "bottega note --help");
  const std::string name = names_work ? arguments.Text("task") : TaskHere(call).filename().string();
  const overview::NamedWork work = overview::FindSteerable(call.context(), call.repository(), name);
  LeaveNote(work.directory, arguments.Text(names_work ? "text" : "task"));

  CatchInterrupts();
  const Strings repeated =
      arguments.Has("--now")
          ? SendRequest(call.repository(), {RequestKind::kRepeat, work.directory}).reached
          : Strings{};
  if (PrintJson(call.console(), json::object{{"id", work.id}, {"repeated", sdk::ToJson(repeated)}}))
    return kExitDone;
  call.console().Line(fmt::format("noted for {}; every later role is shown it", work.id));
  if (!repeated.empty())
    call.console().Line("the running agents start again with it: " + Summarize(repeated));
  return kExitDone;
}

}  // namespace bottega::cli
