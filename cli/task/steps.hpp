// The steps of a task as the user sees them. `go` and `demo` string together the same ones that the
// single commands use.
#pragma once

#include "cli/command.hpp"
#include "core/overview/named_work.hpp"
#include "core/task/create.hpp"
#include "core/task/loop.hpp"
#include "core/task/planning.hpp"

namespace bottega::cli {

/// Locks the task that the command line names, or `other`. From here on an interrupt is handled in
/// good order.
std::unique_ptr<task::Task> OpenTask(Invocation& call, const std::optional<fs::path>& other = {});
fs::path FindTask(Invocation& call, const std::string& name);
/// The task in whose worktree the command was started.
fs::path TaskHere(Invocation& call);
/// The one that the command line names, or else that one.
fs::path GivenTask(Invocation& call);
overview::NamedWork GivenWork(Invocation& call);

/// `request_name` is the parameter that holds the request's text.
task::NewTask NewTaskFrom(Invocation& call, const std::string& request_name);
task::LoopOptions LoopOptionsFrom(Invocation& call);

/// Without its worktree, if it is for later. Unless it `sets_up`, setup_cmd is left to run beside
/// the planner or the base's tests.
std::unique_ptr<task::Task> CreateStep(Invocation& call, const task::NewTask& wanted,
                                       bool sets_up = false);
// These two give the exit code.
/// With `sends_back`, an answer that cannot be used goes back to the planner once.
int PlanStep(Invocation& call, task::Task& task, task::PlanOptions options,
             bool sends_back = false);
/// For a task that Start or Resume has set going. It opens the pull request if `go` asked for one.
int LoopStep(Invocation& call, task::Task& task);
void ReportStop(Invocation& call, task::Task& task, const engine::Stop& stop);
void ApproveStep(Invocation& call, task::Task& task);
int PullRequestStep(Invocation& call, task::Task& task);

/// Prints the command that comes next, and with --json the task. Gives `exit_code` back.
int Conclude(Invocation& call, task::Task& task, int exit_code);

}  // namespace bottega::cli
