#include "cli/task/go.hpp"

#include <fmt/core.h>

#include "cli/handlers.hpp"
#include "cli/input.hpp"
#include "cli/render.hpp"
#include "cli/task/steps.hpp"
#include "core/system/interrupt.hpp"

namespace bottega::cli {
namespace {

int PlanUntilSettled(Invocation& call, task::Task& task, const Conduct& conduct) {
  const task::PlanOptions options{.unattended = conduct.approves && !conduct.answer};
  for (;;) {
    if (const int code = PlanStep(call, task, options); code != kExitDone) return code;
    if (task.state().phase() != task::Phase::kQuestions) return kExitDone;
    const std::string answers = conduct.answer ? conduct.answer() : "";
    if (answers.empty()) return kExitWaiting;
    task::Answer(task, answers);
  }
}

bool AskForApproval(Console& console, task::Task& task) {
  const task::Document document = task.folder().ReadDocument();
  for (const task::Part part : document.Parts()) {
    if (part < task::Part::kOverview || part > task::Part::kDocs) continue;
    console.Line(fmt::format("\n## {}\n\n{}", task::TitleOf(part), document.Body(part)));
  }
  console.Line();
  if (!Console::CanAsk()) return false;
  console.Progress("You can edit it first, in " + ShortPath(task.folder().document_file()));
  return AskYesOrNo(console, "Approve this plan and run it?");
}

/// Most hints say to run the command again, and `go` would then start a second task.
Error WithWayOn(const Error& error, const task::Task& task) {
  const std::string next = task.Command(task::NextVerb(task.state().phase()));
  if (Contains(error.hint(), next)) return error;
  const std::string own_hint = Interrupted() ? "" : error.hint() + "\nhint: ";
  return {error.kind(), error.what(),
          fmt::format("{}the task is saved; instead of `go`, continue with: {}", own_hint, next)};
}

}  // namespace

int TakeThrough(Invocation& call, task::Task& task, const Conduct& conduct,
                const task::LoopOptions& options) {
  if (const int code = PlanUntilSettled(call, task, conduct); code != kExitDone) return code;
  if (!conduct.approves && !AskForApproval(call.console(), task)) return kExitWaiting;
  ApproveStep(call, task);
  task::Start(task, options);
  const int code = ReportLoop(call, task);
  if (code == kExitDone && conduct.opens_pull_request) PullRequestStep(call, task);
  return code;
}

int Go(Invocation& call) {
  const Arguments& arguments = call.arguments();
  const task::NewTask wanted = NewTaskFrom(call, "request");
  const task::LoopOptions options = LoopOptionsFrom(call);
  Conduct conduct{.approves = arguments.Has("--yes"),
                  .opens_pull_request = arguments.Has("--pr") || arguments.Has("--draft")};
  if (Console::CanAsk()) conduct.answer = [&] { return AskForAnswers(call.console()); };
  task::RequireReady(call.run(), wanted.roles, conduct.opens_pull_request);
  const auto task = CreateStep(call, wanted);
  try {
    return Conclude(call, *task, TakeThrough(call, *task, conduct, options));
  } catch (const Error& error) {
    throw WithWayOn(error, *task);
  }
}

}  // namespace bottega::cli
