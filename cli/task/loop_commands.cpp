#include <fmt/core.h>

#include "cli/handlers.hpp"
#include "cli/input.hpp"
#include "cli/task/steps.hpp"
#include "core/task/from_forge.hpp"
#include "core/task/sync.hpp"

namespace bottega::cli {

int New(Invocation& call) {
  const auto task = CreateStep(call, NewTaskFrom(call, "--request"), true);
  return Conclude(call, *task, kExitDone);
}

int Plan(Invocation& call) {
  const auto task = OpenTask(call);
  return Conclude(call, *task, PlanStep(call, *task, {.note = call.arguments().Text("--note")}));
}

int Approve(Invocation& call) {
  const auto task = OpenTask(call);
  ApproveStep(call, *task);
  return Conclude(call, *task, kExitDone);
}

int RunTask(Invocation& call) {
  if (call.arguments().Has("--all")) return RunAll(call);
  RefuseFlags(call.arguments(), {"--jobs", "--max-open", "--watch"}, "goes only with --all");
  const task::LoopOptions options = LoopOptionsFrom(call);
  const auto task = OpenTask(call);
  task::Start(*task, options);
  return Conclude(call, *task, LoopStep(call, *task));
}

int Resume(Invocation& call) {
  const task::LoopOptions options = LoopOptionsFrom(call);
  const auto task = OpenTask(call);
  if (call.arguments().Has("--from-pr") &&
      !task::TakeInPullRequest(*task, !Trim(options.note).empty(), options.takes_new_settings)) {
    call.console().Line("the pull request has no new commit, comment or failed check");
    return Conclude(call, *task, kExitDone);
  }
  task::Resume(*task, options);
  return Conclude(call, *task, LoopStep(call, *task));
}

int Pr(Invocation& call) {
  const auto task = OpenTask(call);
  const int code = PullRequestStep(call, *task);
  return call.console().is_json() ? Conclude(call, *task, code) : code;
}

int Sync(Invocation& call) {
  const task::LoopOptions options = LoopOptionsFrom(call);
  const auto task = OpenTask(call);
  const task::SyncReport report = task::Sync(*task, options.takes_new_settings);
  const std::string& base = task->state().created.base;
  if (!report.follows_rewrite)
    call.console().Line(report.moved ? "merged " + base
                                     : "the branch already holds all of " + base);
  if (!report.conflicts.empty())
    call.console().Line("conflicts for the implementer: " + Summarize(report.conflicts));
  if (!report.needs_loop) return Conclude(call, *task, kExitDone);
  task::Resume(*task, options);
  return Conclude(call, *task, LoopStep(call, *task));
}

}  // namespace bottega::cli
