#include "cli/task/steps.hpp"

#include <fmt/core.h>

#include "cli/input.hpp"
#include "cli/json_output.hpp"
#include "cli/render.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/log.hpp"
#include "core/task/catalog.hpp"
#include "core/task/from_forge.hpp"
#include "core/task/pull_request.hpp"
#include "core/task/untrusted.hpp"

namespace bottega::cli {
namespace {

std::string NextAdvice(task::Task& task) {
  const task::State& state = task.state();
  const Verb verb = state.next_move().verb;
  if (state.stop() || verb == Verb::kNone) return {};
  const std::string next = task.NextCommand();
  const std::string document = ShortPath(task.folder().document_file());
  if (state.phase() == task::Phase::kNew && state.created.orders.is_later)
    return "next: bottega run --all";
  if (state.phase() == task::Phase::kQuestions)
    return fmt::format("answer in {}, then run: {}", document, next);
  if (verb == Verb::kPlan) return "next: edit task.md if you like, then: " + next;
  if (verb == Verb::kApprove)
    return fmt::format("next: read the plan in {}, then: {}", document, next);
  if (verb == Verb::kPr)
    return fmt::format("next: read the change with `{}`, then: {}", task.Command("diff"), next);
  return "next: " + next;
}

}  // namespace

fs::path FindTask(Invocation& call, const std::string& name) {
  return task::Catalog(call.context(), call.repository()).Find(name);
}

fs::path TaskHere(Invocation& call) {
  if (auto here = task::Catalog(call.context(), call.repository()).Around(fs::current_path()))
    return *here;
  throw BadUsage("a task is required, except inside a task's worktree",
                 fmt::format("bottega {} <task>; to see them: bottega status", call.name()));
}

fs::path GivenTask(Invocation& call) {
  return call.arguments().Has("task") ? FindTask(call, call.arguments().Text("task"))
                                      : TaskHere(call);
}

overview::NamedWork GivenWork(Invocation& call) {
  if (!call.arguments().Has("task")) return overview::KnownWork::Task(TaskHere(call));
  return overview::KnownWork(call.context(), call.repository()).Find(call.arguments().Text("task"));
}

std::unique_ptr<task::Task> OpenTask(Invocation& call, const fs::path& directory) {
  CatchInterrupts();
  auto folder = task::Folder::Lock(call.context(), directory);
  LogToFile(directory / "debug.log");
  if (folder->state().created.orders.is_untrusted) task::Distrust(call.session());
  return std::make_unique<task::Task>(call.session(), std::move(folder));
}

task::NewTask NewTaskFrom(Invocation& call, const std::string& request_name) {
  const Arguments& arguments = call.arguments();
  task::NewTask wanted{.title = arguments.Text("--title"),
                       .request = arguments.Text(request_name),
                       .base = arguments.Text("--base"),
                       .from = arguments.Text("--from"),
                       .has_given_title = !Trim(arguments.Text("--title")).empty()};
  if (arguments.Has("--request-file")) {
    if (arguments.Has(request_name))
      throw BadUsage("the request was given twice", "give it as text or as a file");
    wanted.request = ReadGivenFile(arguments, "--request-file", task::kMaxRequestBytes);
  } else if (!arguments.Has(request_name) && !arguments.Has("--issue")) {
    wanted.request = wanted.title;
  }
  for (const std::string& binding : arguments.List("--role")) {
    const std::size_t equals = binding.find('=');
    if (equals == std::string::npos)
      throw BadUsage("--role " + binding + " lacks a profile", "--role ROLE=PROFILE");
    wanted.roles[binding.substr(0, equals)] = binding.substr(equals + 1);
  }
  if (arguments.Has("--issue"))
    task::TakeIssue(call.context(), call.repository(), arguments.Text("--issue"), wanted);
  return wanted;
}

task::LoopOptions LoopOptionsFrom(Invocation& call) {
  const Arguments& arguments = call.arguments();
  task::LoopOptions options{.rounds = arguments.Count("--rounds", kMaxRounds),
                            .note = arguments.Text("--note"),
                            .accept = AcceptanceFrom(arguments),
                            .budget_usd = arguments.Amount("--budget")};
  if (!arguments.Has("--waive-tests")) return options;
  options.waive_tests = OneLine(arguments.Text("--waive-tests"));
  if (options.waive_tests->empty()) {
    throw BadUsage("--waive-tests needs a reason", "--waive-tests 'the suite is red on main'");
  }
  return options;
}

std::unique_ptr<task::Task> CreateStep(Invocation& call, const task::NewTask& wanted,
                                       bool sets_up) {
  CatchInterrupts();
  auto task = task::Create(call.session(), wanted);
  LogToFile(task->folder().directory() / "debug.log");
  const task::Created& created = task->state().created;
  if (created.orders.is_later) {
    call.console().Line("queued " + created.id);
    return task;
  }
  if (!call.console().is_json()) {
    call.console().Line(
        Table({{"task", created.id},
               {"task.md", ShortPath(task->folder().document_file())},
               {"worktree", ShortPath(created.worktree)},
               {"branch", fmt::format("{} (from {})", created.branch,
                                      wanted.from.empty() ? created.base : wanted.from)}}));
  }
  try {
    task->workspace();
    if (sets_up) task->node().SetUp();
  } catch (const std::exception& exception) {
    const Error error = ErrorOf(exception);
    throw Error(error.kind(), error.what(),
                "the task is saved; once that is fixed, go on with: " + task->NextCommand());
  }
  return task;
}

void ReportStop(Invocation& call, task::Task& task, const engine::Stop& stop) {
  Console& console = call.console();
  const task::State& state = task.state();
  console.Progress(fmt::format("bottega {}: {}", call.name(), StoppedText(stop)));
  if (!state.runs.empty())
    console.Progress("receipt: " + ShortPath(task.folder().RunDir(state.runs.back())));
  if (state.LastRunOf(role::kReviewer) != nullptr) {
    console.Progress("findings: " + ShortPath(task.folder().document_file()));
  }
  if (const std::string advice = stop::AdviceOn(stop); !advice.empty())
    console.Progress("hint: " + advice);
  const Move move = state.next_move();
  if (const Strings accept = AcceptArguments(state.disclosure.findings);
      !accept.empty() && accept != move.arguments)
    console.Progress("to accept its findings: " + task.Command({Verb::kResume, accept}));
  if (stop::Takes(stop, stop::Cure::kDropOrReplan)) {
    console.Progress(
        fmt::format("if you agree: {}\nif not: {}", task.Command("rm"), task.NextCommand()));
  } else if (move.verb == Verb::kResume) {
    console.Progress(fmt::format("it restarts at the {}\nresume with: {}", state.next_role(),
                                 task.NextCommand()));
  } else {
    console.Progress((move.verb == Verb::kPlan ? "try again with: " : "next: ") +
                     task.NextCommand());
  }
}

void PrintingObserver::RunEnded(task::Task& /*task*/, const task::Dispatched& run) {
  call_.console().Line(RunLine(run));
}

void PrintingObserver::PlanSentBack(const std::string& fault) {
  call_.console().Progress("its answer goes back once: " + fault);
}

void PrintingObserver::PlannerAnswered(task::Task& task) {
  const std::string questions = task::OpenQuestions(task);
  if (!questions.empty()) call_.console().Line("\n" + questions + "\n");
  if (const Settings settings = task.node().settings();
      task.session().TakeTurnToShowGuess(settings))
    call_.console().Line(TestsText(settings));
}

void PrintingObserver::PlanApproved(task::Task& task, const task::ApprovalReport& report) {
  call_.console().Line(ApprovalText(task.id(), report));
}

void PrintingObserver::LoopFinished(task::Task& task) {
  const bool has_judge = task.roles().contains(role::kJudge);
  call_.console().Line(
      fmt::format("bottega {}: done: the reviewer{} found it ready in round {} of {}", call_.name(),
                  has_judge ? " and the judge" : "", task.state().round(), task.state().cap()));
}

void PrintingObserver::PullOpened(task::Task& /*task*/, const task::PullReport& report) {
  call_.console().Line((report.existed ? "pr exists: " : "") + report.pull.url);
  if (!report.merge_commands.empty())
    call_.console().Progress(
        fmt::format("to merge #{}: {}", report.pull.number, report.merge_commands));
}

int Drive(Invocation& call, task::Task& task, Verb first, task::DriveOptions options) {
  PrintingObserver observer(call);
  const auto stop = task::TaskDriver(task, first, std::move(options), observer).RunToRest();
  if (stop) ReportStop(call, task, *stop);
  return stop ? kExitStopped : kExitDone;
}

int Conclude(Invocation& call, task::Task& task, int exit_code) {
  if (PrintJson(call.console(), task.folder().Observe())) return exit_code;
  if (const std::string advice = NextAdvice(task); !advice.empty()) call.console().Line(advice);
  return exit_code;
}

}  // namespace bottega::cli
