// The steps of a task as the user sees them. `go` and `demo` string together the same ones that the
// single commands use.
#pragma once

#include "cli/command.hpp"
#include "core/overview/named_work.hpp"
#include "core/task/create.hpp"
#include "core/task/driver.hpp"
#include "core/task/loop.hpp"
#include "core/task/planning.hpp"

namespace bottega::cli {

/// Locks the task. From here on an interrupt causes an orderly stop.
std::unique_ptr<task::Task> OpenTask(Invocation& call, const fs::path& directory);
fs::path FindTask(Invocation& call, const std::string& name);
/// The task in whose worktree the command was started.
fs::path TaskHere(Invocation& call);
/// The task that the command line names, or else TaskHere.
fs::path GivenTask(Invocation& call);
overview::NamedWork GivenWork(Invocation& call);

/// `request_name` is the parameter that holds the request's text.
task::NewTask NewTaskFrom(Invocation& call, const std::string& request_name);
task::LoopOptions LoopOptionsFrom(Invocation& call);

/// Creates the task and, unless it is for --later, its worktree. Without `sets_up`, setup_cmd is
/// left to run in parallel with the planner or the base's tests.
std::unique_ptr<task::Task> CreateStep(Invocation& call, const task::NewTask& wanted,
                                       bool sets_up = false);
/// Prints a driver's progress as the command's result.
class PrintingObserver : public task::Observer {
 public:
  explicit PrintingObserver(Invocation& call) : call_(call) {}

  void RunEnded(task::Task& task, const task::Dispatched& run) override;
  void PlanSentBack(const std::string& fault) override;
  void PlannerAnswered(task::Task& task) override;
  void PlanApproved(task::Task& task, const task::ApprovalReport& report) override;
  void LoopFinished(task::Task& task) override;
  void PullOpened(task::Task& task, const task::PullReport& report) override;

 private:
  Invocation& call_;
};

/// Makes the move `first`, and those after it that need no person. Returns the exit code.
int Drive(Invocation& call, task::Task& task, Verb first, task::DriveOptions options);
void ReportStop(Invocation& call, task::Task& task, const engine::Stop& stop);

/// Prints the command that comes next or, with --json, the task. Returns `exit_code`.
int Conclude(Invocation& call, task::Task& task, int exit_code);

}  // namespace bottega::cli
