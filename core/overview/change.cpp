#include "core/overview/change.hpp"

#include <fmt/core.h>

#include "core/atdd/folder.hpp"
#include "core/campaign/views.hpp"
#include "core/dispatch/workspace.hpp"
#include "core/git/remote.hpp"
#include "core/git/worktree.hpp"
#include "core/task/snapshots.hpp"

namespace bottega::overview {
namespace {

/// The files in `worktree` or, if that is gone, `last_seen`.
std::string FilesIn(const git::Repository& repository, const fs::path& worktree,
                    const std::string& last_seen) {
  git::ReconnectWorktree(repository, worktree);
  auto workspace = Workspace::Find(repository, worktree, "");
  return workspace ? workspace->Peek() : last_seen;
}

/// What has landed on `branch` since it left `trunk`, as both were last fetched.
TreePair LandedOn(const git::Git& git, const std::string& branch, const std::string& trunk) {
  const std::string tip = git::LastFetched(git, branch).value_or("");
  const auto trunk_tip = git::LastFetched(git, trunk);
  return {tip.empty() || !trunk_tip ? "" : git.MergeBase(*trunk_tip, tip).value_or(""), tip};
}

TreePair ChangeOfTask(const task::State& state, const git::Repository& repository) {
  std::string last_seen = state.tree;
  if (last_seen.empty())
    last_seen = state.created.fork.empty() ? state.base_commit : state.created.start;
  if (state.removed && repository.git().FindCommit(state.removed->saved))
    last_seen = repository.git().TreeOf(state.removed->saved);
  return {state.base_commit,
          FilesIn(repository, git::PlaceOfWorktree(repository, state.created.worktree), last_seen)};
}

TreePair ChangeOfStory(const atdd::Folder& folder, const git::Repository& repository,
                       const std::string& slug) {
  folder.RequireOpened();
  const atdd::State& state = folder.state();
  if (!slug.empty()) {
    const atdd::ScenarioState& scenario = state.scenarios.at(slug);
    return {scenario.base_commit, FilesIn(repository, folder.WorktreeOf(slug), scenario.tree)};
  }
  if (state.filed)
    return LandedOn(repository.git(), state.filed->integration_branch, state.opened->trunk);
  return {state.opened->start, FilesIn(repository, folder.worktree(), state.opened->start)};
}

TreePair ChangeOfNode(campaign::Board& board, const std::string& typed) {
  board.store().Relist();
  const campaign::Entry entry = board.store().Load(typed);
  const campaign::NodeView view = campaign::ViewOf(board, entry.id());
  const Progress& progress = entry.record.progress;
  if (entry.record.is_container() &&
      (view.target == board.trunk() || view.route != campaign::RouteKind::kRoot)) {
    throw Refused(
        fmt::format("{} has no branch of its own: each of its pieces lands by itself", entry.id()),
        "name one of those; to see them: " + campaign::CommandFor("status", entry.id()));
  }
  if (entry.record.is_container())
    return LandedOn(board.repository().git(), view.target.value(), board.trunk());
  return {progress.base_commit, view.worktree
                                    ? FilesIn(board.repository(), *view.worktree, progress.tree)
                                    : progress.tree};
}

TreePair WholeChange(Context& context, const git::Repository& repository, const NamedWork& work) {
  if (work.kind == Kind::kTask)
    return ChangeOfTask(task::Folder(context, work.directory).state(), repository);
  if (work.kind == Kind::kStory) {
    const atdd::Folder folder(context, repository,
                              atdd::StoryDirectory(context.paths, repository, work.story()));
    return ChangeOfStory(folder, repository, work.scenario());
  }
  campaign::Board board(context, repository, {}, campaign::Purpose::kReport);
  return ChangeOfNode(board, work.id);
}

TreePair ChangeOfRun(const NamedWork& work, int number) {
  const std::vector<StoredRun> runs = RunsOf(work);
  const auto run = std::ranges::find(runs, number, &StoredRun::number);
  if (run == runs.end())
    throw BadUsage(fmt::format("{} has no run {}", work.id, number), "bottega show " + work.id);
  return {run->receipt.before.tree, run->receipt.after.value_or(Snapshot{}).tree};
}

}  // namespace

TreePair TreesToCompare(Context& context, const git::Repository& repository, const NamedWork& work,
                        std::optional<int> run) {
  TreePair trees = run ? ChangeOfRun(work, *run) : WholeChange(context, repository, work);
  task::RequireSnapshot(repository, trees.from, work.id);
  task::RequireSnapshot(repository, trees.to, work.id);
  return trees;
}

}  // namespace bottega::overview
