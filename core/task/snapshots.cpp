#include "core/task/snapshots.hpp"

#include <fmt/core.h>

#include "core/dispatch/salvage.hpp"
#include "core/task/results.hpp"

namespace bottega::task {
namespace {

const Dispatched& RunNumbered(const State& state, int number) {
  const Dispatched* run = state.FindRun(number);
  if (run != nullptr) return *run;
  throw BadUsage(fmt::format("task {} has no run {}", state.created.id, number),
                 "bottega show " + state.created.id);
}

}  // namespace

void RequireSnapshot(const git::Repository& repository, const std::string& tree,
                     const std::string& name) {
  if (!tree.empty() && repository.git().HasObject(tree)) return;
  throw Refused(
      "there is no such snapshot: the work has not got so far, it was pruned, or this is a new "
      "clone",
      "bottega show " + name);
}

RewindReport Rewind(Task& task, int number) {
  task.Settle();
  task.RequirePhase("rewind", {Phase::kNew, Phase::kQuestions, Phase::kPlanned, Phase::kApproved,
                               Phase::kStopped, Phase::kDone});
  Folder& folder = task.folder();
  const Dispatched run = RunNumbered(task.state(), number);
  RequireSnapshot(task.repository(), run.tree, task.id());
  if (run.seq <= task.state().run_before_merge) {
    throw Refused(fmt::format("commits were merged in after run {}, and a rewind would undo that "
                              "work of others too",
                              number),
                  "take single files with: " +
                      ShellLine({"git", "-C", task.state().created.worktree, "restore",
                                 "--source=" + run.tree}) +
                      " FILE");
  }
  const Document document(ReadSavedText(DocumentAfter(folder.RunDir(run))));

  RewindReport report{.saved = task.workspace().KeepEverything("saved/rewind", run.tree)};
  task.workspace().Refresh();
  Salvage(task.workspace(), folder.directory(), task.reporter());
  report.saved_document =
      folder.directory() /
      fmt::format("task-before-{}.md", fs::path(report.saved).filename().string());
  if (fs::exists(folder.document_file())) {
    WriteFile(report.saved_document, ReadBytes(folder.document_file()), Durability::kSynced);
  }
  report.revived = git::ChangedPaths(task.workspace().git(), report.saved, run.tree, "A");
  folder.Record(Rewound{number, report.saved});
  task.workspace().Restore(run.tree);
  folder.WriteDocument(document);
  return report;
}

}  // namespace bottega::task
