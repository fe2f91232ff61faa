// `demo` runs a real task, story or campaign in a throwaway repository and data directory.
#include "core/setup/demo.hpp"

#include <fmt/core.h>

#include "cli/atdd/steps.hpp"
#include "cli/campaign/steps.hpp"
#include "cli/handlers.hpp"
#include "cli/input.hpp"
#include "cli/render.hpp"
#include "cli/task/go.hpp"
#include "cli/task/steps.hpp"
#include "core/campaign/doors.hpp"
#include "core/campaign/gates.hpp"
#include "core/system/interrupt.hpp"

namespace bottega::cli {
namespace {

BOOST_DEFINE_ENUM_CLASS(Process, kTask, kAtdd, kCampaign)

void SayWhereToLook(Console& console, const DemoWorld& world, const std::vector<Strings>& places,
                    const std::string& command) {
  console.Line("\nWhere to look:");
  console.Line(Table(places));
  console.Line(fmt::format("\nTo explore it:\n  cd {}\n  BOTTEGA_DATA_HOME={} {} {}\n",
                           ShellQuoted(world.checkout.string()),
                           ShellQuoted(world.paths.data.string()),
                           ShellQuoted(world.paths.program.string()), command));
  console.Line(
      "Try `status` and `cost` in the same way, and `log` and `report` with a name from `status "
      "--all`.");
  console.Line("All of it is in " + world.root.string() + ", which you can delete.");
}

int DemoTask(Invocation& call, const DemoWorld& world) {
  Console& console = call.console();
  Conduct conduct;
  if (!call.arguments().Has("--live")) {
    conduct.answer = [&] {
      const std::string answer = ReadText(world.script / "answer.txt");
      console.Line("scripted answer: " + answer);
      return answer;
    };
  }
  const auto task = CreateStep(
      call, {.request = world.request, .orders = {.approves = true, .opens_pull_request = true}});
  const int code = TakeThrough(call, *task, conduct, LoopOptionsFrom(call));
  const fs::path& directory = task->folder().directory();
  SayWhereToLook(console, world,
                 {{"  the plan and the findings", directory / "task.md"},
                  {"  each prompt, output and test log", directory / "runs"},
                  {"  the pull request's body", directory / "pr-body.md"},
                  {"  the code", task->state().created.worktree}},
                 "show dry-run");
  return console.is_json() ? Conclude(call, *task, code) : code;
}

int DemoStory(Invocation& call, const DemoWorld& world) {
  CatchInterrupts();
  atdd::Story story(call.context(), call.repository(), "export-by-status", {});
  const bool asks = call.arguments().Has("--live") && Console::CanAsk();
  int code = DriveStory(call, story, {.story = world.request}, asks);
  if (code == kExitWaiting && !call.arguments().Has("--live")) {
    call.console().Line("\nscripted answer: OK\n");
    atdd::Approve(story);
    code = DriveStory(call, story, {}, false);
  }
  SayWhereToLook(call.console(), world,
                 {{"  the spec and the reviews", story.folder().spec_dir()},
                  {"  each prompt, output and test log", story.folder().directory()}},
                 "atdd status " + story.slug());
  PrintStoryJson(call, story.folder());
  return code;
}

/// Whether a gate was opened. With --live, a person at the terminal decides.
bool OpenGate(Invocation& call, campaign::Board& board, const std::string& id) {
  const campaign::Record record = board.store().Cached(id).record;
  if (!record.at_gate) return false;
  Console& console = call.console();
  if (call.arguments().Has("--live")) {
    console.Line("\n" + board.tracker().DocumentsOf(id)[record.step()]);
    if (!Console::CanAsk() || !AskYesOrNo(console, "Approve " + record.step() + "?")) return false;
  } else {
    console.Line(fmt::format("\nscripted answer: {} is approved\n", record.step()));
  }
  campaign::Complete(board, id, {.step = record.step()});
  return true;
}

int DemoCampaign(Invocation& call, const DemoWorld& world) {
  constexpr const char* kTarget = "reports";
  CatchInterrupts();
  call.repository().git().Run({"push", "--quiet", "origin", fmt::format("main:{}", kTarget)});
  campaign::Board board(call.context(), call.repository(), {.jobs = 2});
  const std::string id = campaign::Start(board, "Reports on orders", world.request,
                                         {campaign::Autonomy::kUnattended, {}, kTarget});
  do {
    campaign::DriveCampaigns(board, id);
  } while (OpenGate(call, board, id));
  const int code = ReportRun(call, board, id);
  SayWhereToLook(
      call.console(), world,
      {{"  the design and the requirements", "bottega campaign show " + id},
       {"  each prompt, output and test log", board.files().DirectoryOf(id).parent_path()},
       {"  the code", fmt::format("git log --patch main..origin/{}", kTarget)}},
      "campaign status");
  // The last merge is always a person's, so a whole demo ends by waiting for it.
  return code == kExitWaiting && board.store().Cached(id).record.progress.pull ? kExitDone : code;
}

}  // namespace

int Demo(Invocation& call) {
  const Process process = Choice<Process>(call.arguments(), "process").value_or(Process::kTask);
  const bool live = call.arguments().Has("--live");
  const DemoWorld world = MakeDemoWorld(call.context().paths, sdk::NameOf(process), live);
  call.Relocate(world.paths, world.checkout);
  call.console().Line(
      live ? "This demo runs your own agent, at your own cost, on a small sample project.\n"
           : "The agents in this demo are scripted: no model, login or network is used.\n"
             "The loop, git, the tests and the pull requests (on the local forge) are real.\n");
  call.console().Line("request: " + world.request);
  if (process == Process::kCampaign) return DemoCampaign(call, world);
  return process == Process::kTask ? DemoTask(call, world) : DemoStory(call, world);
}

}  // namespace bottega::cli
