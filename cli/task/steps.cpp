#include "cli/task/steps.hpp"

#include <fmt/core.h>

#include "cli/input.hpp"
#include "cli/json_output.hpp"
#include "cli/render.hpp"
#include "core/dispatch/assess.hpp"
#include "core/system/interrupt.hpp"
#include "core/task/catalog.hpp"
#include "core/task/finished_worktree.hpp"
#include "core/task/from_forge.hpp"
#include "core/task/pull_request.hpp"

namespace bottega::cli {
namespace {

using task::Phase;

std::string NextAdvice(task::Task& task) {
  const task::State& state = task.state();
  const std::string document = ShortPath(task.folder().document_file());
  if (state.stop()) return {};
  switch (state.phase()) {
    case Phase::kNew:
      if (state.created.orders.is_later) return "next: bottega run --all";
      return "next: edit task.md if you like, then: " + task.Command("plan");
    case Phase::kQuestions:
      return fmt::format("answer in {}, then run: {}", document, task.Command("plan"));
    case Phase::kPlanned:
      return fmt::format("next: read the plan in {}, then: {}", document, task.Command("approve"));
    case Phase::kApproved:
      return "next: " + task.Command("run");
    case Phase::kDone:
      if (state.only_reviews() || (state.pull && state.pull->tree == state.tree)) return {};
      return fmt::format("next: read the change with `{}`, then: {}", task.Command("diff"),
                         task.Command("pr"));
    default:
      return {};
  }
}

int RunLoop(Invocation& call, task::Task& task) {
  task.RunToRest();
  task.NotifyOfStop();
  const task::State& state = task.state();
  if (const auto stop = state.stop()) {
    ReportStop(call, task, *stop);
    return kExitStopped;
  }
  const bool has_judge = task.roles().contains(role::kJudge);
  call.console().Line(
      fmt::format("bottega {}: done: the reviewer{} found it ready in round {} of {}", call.name(),
                  has_judge ? " and the judge" : "", state.round(), state.cap()));
  return kExitDone;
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

std::unique_ptr<task::Task> OpenTask(Invocation& call, const std::optional<fs::path>& other) {
  const fs::path directory = other ? *other : GivenTask(call);
  CatchInterrupts();
  return std::make_unique<task::Task>(call.run(), directory);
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
  task::LoopOptions options{
      .rounds = arguments.Count("--rounds", kMaxRounds),
      .note = arguments.Text("--note"),
      .accept = AcceptanceFrom(arguments),
      .budget_usd = arguments.Amount("--budget"),
      .wait = arguments.Has("--wait"),
      .takes_new_settings = ConsentToNewSettings(call),
      .on_run = [&call](const task::Dispatched& run) { call.console().Line(RunLine(run)); }};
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
  auto task = task::Create(call.run(), wanted);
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
    if (sets_up) task->SetUp();
  } catch (const Error& error) {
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
  if (!stop.hint.empty()) console.Progress("hint: " + stop.hint);
  if (stop.reason == engine::kFloorEscalated)
    console.Progress("hint: correct the command in bottega.json");
  if (const std::string open = AcceptOptions(state.disclosure.findings); !open.empty())
    console.Progress(fmt::format("to accept its findings: {} {}", task.Command("resume"), open));
  if (stop.reason == task::kNoChangeNeeded) {
    console.Progress(fmt::format("if you agree: {}\nif not: {} --note '...'", task.Command("rm"),
                                 task.Command("plan")));
  } else if (!state.approval) {
    console.Progress("try again with: " + task.NextCommand());
  } else if (stop.reason == task::kPlanModified) {
    console.Progress("next: " + task.NextCommand());
  } else {
    const bool is_limit = stop.reason == bottega::stop::kRateLimited;
    console.Progress(fmt::format("it restarts at the {}\nresume with: {}{}", state.next_role(),
                                 task.Command("resume"), is_limit ? " --wait" : ""));
  }
}

int PlanStep(Invocation& call, task::Task& task, task::PlanOptions options, bool sends_back) {
  options.on_run = [&call](const task::Dispatched& run) { call.console().Line(RunLine(run)); };
  task::BeginPlan(task, options);
  task.RunToRest();
  options.fault = sends_back && !Interrupted() ? task::FaultInAnswer(task, options.unattended) : "";
  if (!options.fault.empty()) {
    call.console().Progress("its answer goes back once: " + options.fault);
    return PlanStep(call, task, options);
  }
  task.NotifyOfStop();
  const std::string questions = task::OpenQuestions(task);
  if (!questions.empty()) call.console().Line("\n" + questions + "\n");
  if (const Settings settings = task.settings(); task.run().TakeTurnToShowGuess(settings))
    call.console().Line(TestsText(settings));
  const auto stop = task.state().stop();
  if (stop) ReportStop(call, task, *stop);
  return stop ? kExitStopped : kExitDone;
}

void ApproveStep(Invocation& call, task::Task& task) {
  const auto rounds = call.arguments().Count("--rounds", kMaxRounds);
  call.console().Line(ApprovalText(task.id(), task::Approve(task, rounds)));
}

int LoopStep(Invocation& call, task::Task& task) {
  const int code = RunLoop(call, task);
  if (code != kExitDone) return code;
  if (task.state().created.orders.opens_pull_request) return PullRequestStep(call, task);
  task::RemoveProductsIfFinished(task);
  return kExitDone;
}

int PullRequestStep(Invocation& call, task::Task& task) {
  const Arguments& arguments = call.arguments();
  const std::string title = call.name() == "pr" ? arguments.Text("--title") : "";
  const task::PullReport report = task::OpenPullRequest(task, arguments.Has("--draft"), title);
  if (report.needs_loop) {
    task::Resume(task, LoopOptionsFrom(call));
    const int code = RunLoop(call, task);
    return code == kExitDone ? PullRequestStep(call, task) : code;
  }
  call.console().Line((report.existed ? "pr exists: " : "") + report.pull.url);
  if (!report.merge_commands.empty())
    call.console().Progress(
        fmt::format("to merge #{}: {}", report.pull.number, report.merge_commands));
  task::RemoveProductsIfFinished(task);
  return kExitDone;
}

int Conclude(Invocation& call, task::Task& task, int exit_code) {
  if (PrintJson(call.console(), task.folder().Observe())) return exit_code;
  if (const std::string advice = NextAdvice(task); !advice.empty()) call.console().Line(advice);
  return exit_code;
}

}  // namespace bottega::cli
