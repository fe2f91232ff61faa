#include "cli/task/go.hpp"

#include <fmt/core.h>

#include "cli/handlers.hpp"
#include "cli/input.hpp"
#include "cli/json_output.hpp"
#include "cli/render.hpp"
#include "cli/task/steps.hpp"
#include "core/system/interrupt.hpp"
#include "core/task/from_forge.hpp"

namespace bottega::cli {
namespace {

void ShowPlan(Console& console, task::Task& task) {
  const task::Document document = task.folder().ReadDocument();
  for (const task::Part part : document.Parts()) {
    if (part < task::Part::kOverview || part > task::Part::kCommit) continue;
    console.Line(fmt::format("\n## {}\n\n{}", task::TitleOf(part), document.Body(part)));
  }
  console.Line();
}

/// Returns the move that the person chooses. For a new plan, `note` gets what they want changed.
Verb AskForApproval(Console& console, task::Task& task, std::string& note) {
  for (;; EditByHand(task.folder().document_file())) {
    ShowPlan(console, task);
    if (!Console::CanAsk()) return Verb::kNone;
    const std::string reply(
        Trim(console.Ask("Approve this plan and run it? [yes, No, edit, or say what to change] ")
                 .value_or("")));
    const std::string word = Lowercase(reply.substr(0, reply.find_last_not_of(".!") + 1));
    if (Has(Strings{"y", "yes", "ok"}, word)) return Verb::kApprove;
    if (Has(Strings{"", "n", "no"}, word)) return Verb::kNone;
    if (word == "e" || word == "edit") continue;
    note = reply;
    return Verb::kPlan;
  }
}

Verb AskQuestions(task::Task& task, const Conduct& conduct) {
  const std::string answers = conduct.answer ? conduct.answer() : "";
  if (answers.empty()) return Verb::kNone;
  task::Answer(task, answers);
  return Verb::kPlan;
}

task::Orders OrdersFrom(Invocation& call, const task::LoopOptions& options) {
  const Arguments& arguments = call.arguments();
  task::Orders orders{.approves = arguments.Has("--yes") || arguments.Has("--quick"),
                      .opens_pull_request = arguments.Has("--pr") || arguments.Has("--draft"),
                      .draft = arguments.Has("--draft"),
                      .is_quick = arguments.Has("--quick"),
                      .is_later = arguments.Has("--later"),
                      .rounds = options.rounds};
  if (!orders.is_later) {
    RefuseFlags(arguments, {"--label", "--after"}, "goes only with --later");
    return orders;
  }
  orders.waive_tests = options.waive_tests;
  orders.budget_usd = options.budget_usd;
  for (const std::string& name : arguments.List("--after")) {
    const task::Folder earlier(call.context(), FindTask(call, name));
    const task::State& state = earlier.state();
    if (state.removed && !state.pull)
      throw Refused(fmt::format("task {} was removed, and will never be merged", state.created.id),
                    "leave --after out");
    orders.after.push_back(state.created.id);
  }
  return orders;
}

int QueueLabelled(Invocation& call, const task::NewTask& common) {
  const std::string label = call.arguments().Text("--label");
  std::vector<task::View> queued;
  for (const task::NewTask& wanted : task::TasksForLabel(call.session(), label, common))
    queued.push_back(CreateStep(call, wanted)->folder().Observe());
  if (PrintJson(call.console(), queued)) return kExitDone;
  call.console().Line(
      queued.empty()
          ? fmt::format("nothing was queued: no open issue has the label {} and no task yet", label)
          : "next: bottega run --all");
  return kExitDone;
}

/// Most hints say to run the command again, and `go` would then start a second task.
Error WithWayOn(const Error& error, const task::Task& task) {
  const std::string next = task.NextCommand();
  if (Contains(error.hint(), next)) return error;
  const std::string own_hint = Interrupted() ? "" : error.hint() + "\nhint: ";
  return {error.kind(), error.what(),
          fmt::format("{}the task is saved; instead of `go`, continue with: {}", own_hint, next)};
}

}  // namespace

int TakeThrough(Invocation& call, task::Task& task, const Conduct& conduct,
                const task::LoopOptions& options) {
  task::DriveOptions drive{.loop = options, .can_answer = conduct.answer != nullptr};
  for (Verb verb = task.state().next_move().verb; verb != Verb::kNone;) {
    const int code = Drive(call, task, verb, drive);
    if (code != kExitDone || task.state().approval) return code;
    drive.loop.note.clear();
    verb = task.state().phase() == task::Phase::kQuestions
               ? AskQuestions(task, conduct)
               : AskForApproval(call.console(), task, drive.loop.note);
  }
  return kExitWaiting;
}

int Go(Invocation& call) {
  const Arguments& arguments = call.arguments();
  if (arguments.Has("--label")) {
    RefuseFlags(arguments, {"--issue", "--title"}, "does not go with --label");
    if (Trim(arguments.Text("--label")).empty())
      throw BadUsage("--label is empty", "give the name of a label");
  }
  task::NewTask wanted = NewTaskFrom(call, "request");
  const task::LoopOptions options = LoopOptionsFrom(call);
  wanted.orders = OrdersFrom(call, options);
  Conduct conduct;
  if (Console::CanAsk()) conduct.answer = [&] { return AskForAnswers(call.console()); };
  task::RequireReady(call.session(), wanted);
  if (arguments.Has("--label")) return QueueLabelled(call, wanted);
  const auto task = CreateStep(call, wanted);
  if (wanted.orders.is_later) return Conclude(call, *task, kExitDone);
  try {
    return Conclude(call, *task, TakeThrough(call, *task, conduct, options));
  } catch (const std::exception& error) {
    throw WithWayOn(ErrorOf(error), *task);
  }
}

}  // namespace bottega::cli
