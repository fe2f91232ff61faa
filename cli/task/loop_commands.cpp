
#include "cli/handlers.hpp"
#include "cli/task/steps.hpp"
#include "cli/work/verbs.hpp"
#include "core/task/from_forge.hpp"
#include "core/task/sync.hpp"

namespace bottega::cli {

int New(Invocation& call) {
  const auto task = CreateStep(call, NewTaskFrom(call, "--request"), true);
  return Conclude(call, *task, kExitDone);
}

int Plan(Invocation& call) {
  const auto task = OpenTask(call, GivenTask(call));
  return Conclude(
      call, *task,
      Drive(call, *task, Verb::kPlan, {.loop = LoopOptionsFrom(call), .goes_past_plan = false}));
}

int ApproveTask(Invocation& call, const overview::NamedWork& work) {
  const auto rounds = call.arguments().Count("--rounds", kMaxRounds);
  const auto task = OpenTask(call, work.directory);
  PrintingObserver(call).PlanApproved(*task, task::Approve(*task, rounds));
  return Conclude(call, *task, kExitDone);
}

int RunTask(Invocation& call, const overview::NamedWork& work) {
  const task::LoopOptions options = LoopOptionsFrom(call);
  const auto task = OpenTask(call, work.directory);
  return Conclude(call, *task, Drive(call, *task, Verb::kRun, {options}));
}

int ResumeTask(Invocation& call, const overview::NamedWork& work) {
  const task::LoopOptions options = LoopOptionsFrom(call);
  const auto task = OpenTask(call, work.directory);
  if (call.arguments().Has("--from-pr") &&
      !task::TakeInPullRequest(*task, !Trim(options.note).empty())) {
    call.console().Line("the pull request has no new commit, comment or failed check");
    return Conclude(call, *task, kExitDone);
  }
  return Conclude(call, *task, Drive(call, *task, Verb::kResume, {options}));
}

int Pr(Invocation& call) {
  const auto task = OpenTask(call, GivenTask(call));
  const int code =
      Drive(call, *task, Verb::kPr,
            {.draft = call.arguments().Has("--draft"), .title = call.arguments().Text("--title")});
  return call.console().is_json() ? Conclude(call, *task, code) : code;
}

int Sync(Invocation& call) {
  const task::LoopOptions options = LoopOptionsFrom(call);
  const auto task = OpenTask(call, GivenTask(call));
  using enum task::SyncResult;
  const task::SyncResult result = task::Sync(*task);
  const task::State& state = task->state();
  if (result == kMerged) call.console().Line("merged " + state.created.base);
  if (result == kUnchanged)
    call.console().Line("the branch already holds all of " + state.created.base);
  if (result != kUnchanged && !state.conflicts.empty())
    call.console().Line("conflicts for the implementer: " + Summarize(state.conflicts));
  const bool needs_proof = stop::Takes(state.stop(), stop::Cure::kProve);
  return Conclude(call, *task,
                  needs_proof ? Drive(call, *task, Verb::kResume, {options}) : kExitDone);
}

}  // namespace bottega::cli
