// `go`, and `demo`, which is `go` in a world of its own.
#include <fmt/core.h>

#include "cli/handlers.hpp"
#include "cli/input.hpp"
#include "cli/render.hpp"
#include "cli/task_steps.hpp"
#include "core/setup/demo.hpp"
#include "core/setup/doctor.hpp"
#include "core/system/interrupt.hpp"

namespace bottega::cli {
namespace {

/// How the decisions along the way are made.
struct Conduct {
  bool approves = false;
  bool opens_pull_request = false;
  std::function<std::string()> answer;  ///< Empty when nobody can; gives "" to stop and think.
};

int PlanUntilSettled(Invocation& call, task::Session& session, const Conduct& conduct) {
  const task::PlanOptions options{.unattended = conduct.approves && !conduct.answer};
  for (;;) {
    if (const int code = PlanStep(call, session, options); code != kExitDone) return code;
    if (session.state().phase() != task::Phase::kQuestions) return kExitDone;
    const std::string answers = conduct.answer ? conduct.answer() : "";
    if (answers.empty()) return kExitWaiting;
    task::Answer(session, answers);
  }
}

bool AskForApproval(Console& console, task::Session& session) {
  const task::Document document = session.store().ReadDocument();
  for (const task::Part part : document.Parts()) {
    if (part < task::Part::kOverview || part > task::Part::kDocs) continue;
    console.Line(fmt::format("\n## {}\n\n{}", task::TitleOf(part), document.Body(part)));
  }
  console.Line();
  if (!Console::CanAsk()) return false;
  console.Progress("You can edit it first, in " + ShortPath(session.store().document_file()));
  return AskYesOrNo(console, "Approve this plan and run it?");
}

int TakeThrough(Invocation& call, task::Session& session, const Conduct& conduct,
                const task::LoopOptions& options) {
  if (const int code = PlanUntilSettled(call, session, conduct); code != kExitDone) return code;
  if (!conduct.approves && !AskForApproval(call.console(), session)) return kExitWaiting;
  ApproveStep(call, session);
  task::Start(session, options);
  const int code = ReportLoop(call, session);
  if (code == kExitDone && conduct.opens_pull_request) PullRequestStep(call, session);
  return code;
}

/// Most hints say to run the command again, and `go` would then start a second task.
Error WithWayOn(const Error& error, const task::Session& session) {
  const std::string next = session.Command(task::NextVerb(session.state().phase()));
  if (Contains(error.hint(), next)) return error;
  const std::string own_hint = Interrupted() ? "" : error.hint() + "\nhint: ";
  return {error.kind(), error.what(),
          fmt::format("{}the task is saved; instead of `go`, continue with: {}", own_hint, next)};
}

void SayWhereToLook(Console& console, const DemoWorld& world, task::Session& session) {
  const fs::path& directory = session.store().directory();
  const std::string bottega = ShellQuoted(world.paths.program.string());
  console.Line("\nWhere to look:");
  console.Line(Table({{"  the plan and the findings", directory / "task.md"},
                      {"  each prompt, output and test log", directory / "runs"},
                      {"  the pull request's body", directory / "pr-body.md"},
                      {"  the code", session.state().task.worktree}}));
  console.Line(fmt::format("\nTo explore it:\n  cd {}\n  BOTTEGA_DATA_HOME={} {} show dry-run\n",
                           ShellQuoted(world.checkout.string()),
                           ShellQuoted(world.paths.data.string()), bottega));
  console.Line("All of it is in " + world.root.string() + ", which you can delete.");
}

}  // namespace

int Go(Invocation& call) {
  const Arguments& arguments = call.arguments();
  const task::NewTask wanted = NewTaskFrom(call, "request");
  const task::LoopOptions options = LoopOptionsFrom(call);
  Conduct conduct{.approves = arguments.Has("--yes"),
                  .opens_pull_request = arguments.Has("--pr") || arguments.Has("--draft")};
  if (Console::CanAsk()) conduct.answer = [&] { return AskForAnswers(call.console()); };
  RequireReadyForTask(call.context(), call.repository(), wanted.roles, conduct.opens_pull_request);
  const auto session = CreateStep(call, wanted);
  try {
    return Conclude(call, *session, TakeThrough(call, *session, conduct, options));
  } catch (const Error& error) {
    throw WithWayOn(error, *session);
  }
}

int Demo(Invocation& call) {
  Console& console = call.console();
  const bool live = call.arguments().Has("--live");
  const DemoWorld world = MakeDemoWorld(call.context().paths, live);
  call.Relocate(world.paths, world.checkout);
  console.Line(
      live ? "This demo runs your own agent, at your own cost, on a small sample project.\n"
           : "The agents in this demo are scripted: no model, login or network is used.\n"
             "The loop, git, the tests and the pull request (on the local forge) are real.\n");
  console.Line("request: " + world.request);

  Conduct conduct{.approves = true, .opens_pull_request = true};
  if (!live) {
    conduct.answer = [&] {
      console.Line("scripted answer: " + world.answer);
      return world.answer;
    };
  }
  const auto session = CreateStep(call, {.request = world.request});
  const int code = TakeThrough(call, *session, conduct, LoopOptionsFrom(call));
  SayWhereToLook(console, world, *session);
  return console.is_json() ? Conclude(call, *session, code) : code;
}

}  // namespace bottega::cli
