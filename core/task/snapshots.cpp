#include "core/task/snapshots.hpp"

#include <fmt/core.h>

#include "core/dispatch/salvage.hpp"
#include "core/git/worktree.hpp"
#include "core/task/turns.hpp"

namespace bottega::task {
namespace {

const Run& RunNumbered(const State& state, int number) {
  const Run* run = state.FindRun(number);
  if (run != nullptr) return *run;
  throw BadUsage(fmt::format("task {} has no run {}", state.task.id, number),
                 "bottega show " + state.task.id);
}

void RequireTree(const git::Repository& repository, const std::string& tree, const State& state) {
  if (!tree.empty() && repository.git().Ask({"cat-file", "-e", tree})) return;
  throw Refused(
      "there is no such snapshot: the run has not ended, the task was pruned, "
      "or this is a new clone",
      "bottega show " + state.task.id);
}

std::string PresentWork(const Store& store, const git::Repository& repository) {
  const State& state = store.state();
  const fs::path worktree = git::PlaceOfWorktree(repository, state.task.worktree);
  git::ReconnectWorktree(repository, worktree);
  if (auto workspace = Workspace::Find(repository, worktree, "")) return workspace->Peek();
  if (state.removed && repository.git().FindCommit(state.removed->saved)) {
    return repository.git().TreeOf(state.removed->saved);
  }
  if (!state.tree.empty()) return state.tree;
  return state.task.fork.empty() ? state.base_commit : state.task.start;
}

}  // namespace

TreePair TreesToCompare(const Store& store, const git::Repository& repository,
                        std::optional<int> run) {
  const State& state = store.state();
  TreePair trees{.from = state.base_commit};
  if (!run) {
    trees.to = PresentWork(store, repository);
  } else if (const auto receipt = ReadReceipt(store.RunDir(RunNumbered(state, *run)))) {
    trees = {receipt->before.tree, receipt->after.value_or(Snapshot{}).tree};
  }
  RequireTree(repository, trees.from, state);
  RequireTree(repository, trees.to, state);
  return trees;
}

RewindReport Rewind(Session& session, int number) {
  Recover(session);
  session.RequirePhase("rewind", {Phase::kNew, Phase::kQuestions, Phase::kPlanned, Phase::kApproved,
                                  Phase::kStopped, Phase::kDone});
  Store& store = session.store();
  const Run run = RunNumbered(session.state(), number);
  RequireTree(session.repository(), run.tree, session.state());
  if (run.seq <= session.state().run_before_merge) {
    throw Refused(fmt::format("commits were merged in after run {}, and a rewind would undo that "
                              "work of others too",
                              number),
                  "take single files with: " +
                      ShellLine({"git", "-C", session.state().task.worktree, "restore",
                                 "--source=" + run.tree}) +
                      " FILE");
  }
  const Document document(ReadSavedText(DocumentAfter(store.RunDir(run))));

  RewindReport report{.saved = session.workspace().KeepEverything("saved/rewind", run.tree)};
  Salvage(session.workspace(), store.directory(), session.reporter());
  report.saved_document =
      store.directory() /
      fmt::format("task-before-{}.md", fs::path(report.saved).filename().string());
  if (fs::exists(store.document_file())) {
    WriteFile(report.saved_document, ReadBytes(store.document_file()), Durability::kSynced);
  }
  report.revived = git::ChangedPaths(session.workspace().git(), report.saved, run.tree, "A");
  store.Record(Rewound{number, report.saved});
  session.workspace().Restore(run.tree);
  store.WriteDocument(document);
  return report;
}

}  // namespace bottega::task
