#include <fmt/core.h>

#include "cli/handlers.hpp"
#include "cli/json_output.hpp"
#include "cli/render.hpp"
#include "cli/task/steps.hpp"
#include "cli/work/verbs.hpp"
#include "core/atdd/removal.hpp"
#include "core/campaign/files.hpp"
#include "core/proof/suite/checkout_places.hpp"
#include "core/system/disk_space.hpp"
#include "core/system/interrupt.hpp"
#include "core/task/removal.hpp"
#include "core/task/snapshots.hpp"

namespace bottega::cli {
namespace {

void PrintWithSaved(Console& console, task::Task& task, const std::string& ref) {
  json::object view = sdk::ToJson(task.folder().Observe()).as_object();
  view["saved"] = ref;
  PrintJson(console, view);
}

std::string WayBack(const fs::path& worktree, const task::RewindReport& report) {
  std::string restore =
      ShellLine({"git", "-C", worktree, "restore", "--source", report.saved, "."});
  if (report.revived.empty()) return restore;
  Strings clean{"git", "-C", worktree, "--literal-pathspecs", "clean", "-fqx", "--"};
  clean.insert(clean.end(), report.revived.begin(), report.revived.end());
  return ShellLine(clean) + " && " + restore;
}

}  // namespace

int Rewind(Invocation& call) {
  const Arguments& arguments = call.arguments();
  // Inside a worktree, the one argument is the run.
  const bool names_task = arguments.Has("run");
  const std::string number = arguments.Text(names_task ? "run" : "task");
  if (!names_task && !IsNumber(number)) throw BadUsage("run is required", "bottega rewind --help");
  const int run =
      *Arguments(std::map<std::string, Strings>{{"run", {number}}}).Count("run", INT_MAX);
  const auto task = OpenTask(call, names_task ? GivenTask(call) : TaskHere(call));
  const task::RewindReport report = task::Rewind(*task, run);
  Console& console = call.console();
  console.Line(fmt::format("rewound {} to run {:03}", task->id(), run));
  console.Line("to get the files back: " + WayBack(task->state().created.worktree, report));
  console.Line("task.md as it was: " + ShortPath(report.saved_document));
  console.Line("next: " + task->NextCommand());
  PrintWithSaved(console, *task, report.saved);
  return kExitDone;
}

int RemoveTask(Invocation& call, const overview::NamedWork& work) {
  const auto task = OpenTask(call, work.directory);
  const std::string saved = task::Remove(*task);
  Console& console = call.console();
  console.Line(fmt::format("removed the worktree and branch of {}", task->id()));
  console.Line("its receipts stay in " + ShortPath(task->folder().directory()));
  console.Line("to get its work back: " +
               ShellLine({"git", "branch", task->state().created.branch, saved}));
  PrintWithSaved(console, *task, saved);
  return kExitDone;
}

int Prune(Invocation& call) {
  CatchInterrupts();
  std::vector<task::Pruned> pruned = task::Prune(call.session());
  for (const auto& [story, freed] : atdd::Prune(call.context(), call.repository()))
    pruned.push_back({.id = story, .freed_bytes = freed});
  for (const std::string& node : campaign::Prune(call.repository())) pruned.push_back({node});
  if (const std::int64_t freed = proof::RemoveTestCheckouts(call.session().testing()); freed > 0)
    pruned.push_back({.id = "test-checkouts", .freed_bytes = freed});
  if (PrintJson(call.console(), pruned)) return kExitDone;
  if (pruned.empty()) call.console().Line("no merged task or story has anything to clear");
  std::int64_t freed = 0;
  for (const task::Pruned& each : pruned) {
    freed += each.freed_bytes;
    call.console().Line("pruned " + each.id);
    for (const std::string& ref : each.kept)
      call.console().Line("  kept " + ref + ": it holds unmerged files");
  }
  if (!pruned.empty()) call.console().Line("freed " + SpaceText(freed));
  return kExitDone;
}

}  // namespace bottega::cli
