#include <fmt/core.h>

#include "cli/handlers.hpp"
#include "cli/task_steps.hpp"
#include "core/task/from_forge.hpp"
#include "core/task/sync.hpp"

namespace bottega::cli {

int New(Invocation& call) {
  const auto session = CreateStep(call, NewTaskFrom(call, "--request"));
  return Conclude(call, *session, kExitDone);
}

int Plan(Invocation& call) {
  const auto session = OpenTask(call);
  return Conclude(call, *session,
                  PlanStep(call, *session, {.note = call.arguments().Text("--note")}));
}

int Approve(Invocation& call) {
  const auto session = OpenTask(call);
  ApproveStep(call, *session);
  return Conclude(call, *session, kExitDone);
}

int Run(Invocation& call) {
  const task::LoopOptions options = LoopOptionsFrom(call);
  const auto session = OpenTask(call);
  task::Start(*session, options);
  return Conclude(call, *session, ReportLoop(call, *session));
}

int Resume(Invocation& call) {
  const task::LoopOptions options = LoopOptionsFrom(call);
  const auto session = OpenTask(call);
  if (call.arguments().Has("--from-pr") &&
      !task::TakeInPullRequest(*session, !Trim(options.note).empty(), options.takes_new_settings)) {
    call.console().Line("the pull request has no new commit, comment or failed check");
    return Conclude(call, *session, kExitDone);
  }
  task::Resume(*session, options);
  return Conclude(call, *session, ReportLoop(call, *session));
}

int Pr(Invocation& call) {
  const auto session = OpenTask(call);
  PullRequestStep(call, *session);
  return call.console().is_json() ? Conclude(call, *session, kExitDone) : kExitDone;
}

int Sync(Invocation& call) {
  const task::LoopOptions options = LoopOptionsFrom(call);
  const auto session = OpenTask(call);
  const task::SyncReport report = task::Sync(*session, options.takes_new_settings);
  const std::string& base = session->state().task.base;
  call.console().Line(report.moved ? "merged " + base : "the branch already holds all of " + base);
  if (!report.conflicts.empty())
    call.console().Line("conflicts for the implementer: " + Summarize(report.conflicts));
  if (!report.needs_loop) return Conclude(call, *session, kExitDone);
  task::Resume(*session, options);
  return Conclude(call, *session, ReportLoop(call, *session));
}

}  // namespace bottega::cli
