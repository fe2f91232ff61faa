#include "core/atdd/removal.hpp"

#include <fmt/format.h>

#include "core/atdd/final_pull.hpp"
#include "core/git/refs.hpp"
#include "core/git/worktree.hpp"
#include "core/node/project.hpp"

namespace bottega::atdd {
namespace {

std::int64_t ClearStory(Story& story) {
  std::int64_t freed = 0;
  const git::Repository& repository = story.repository();
  // Git may ignore the spec's folder, so its files are kept beside the receipts too.
  if (fs::exists(story.folder().spec_dir())) story.BackUpSpec();
  // A scenario that was escalated still has its worktree.
  for (const auto& [slug, scenario] : story.state().scenarios) {
    if (!scenario.is_merged())
      freed += DiscardWorkspace(repository, story.PlacementOf(scenario), story.reporter());
  }
  return freed + DiscardWorkspace(repository, story.placement(), story.reporter());
}

}  // namespace

void Remove(Story& story) {
  const State& state = story.state();
  if (!state.is_removed && IsStoryMerged(story))
    throw Refused(
        fmt::format("the story {} is merged, so there is nothing to give up", story.slug()),
        "bottega prune");
  if (!state.is_removed) story.folder().Record(Removed{});
  ClearStory(story);
  if (!state.filed) return;

  Strings issues;
  for (const ScenarioState* scenario : state.InOrder()) {
    if (scenario->is_merged()) continue;
    issues.push_back(scenario->filed.issue.id);
    if (scenario->pull)
      story.reporter().Warning("close this pull request, unless you have: " + scenario->pull->url);
  }
  if (state.final_pull)
    story.reporter().Warning("close this pull request, unless you have: " + state.final_pull->url);
  issues.insert(issues.end(), {state.filed->us.id, state.filed->parent.id});
  for (const std::string& id : issues) {
    story.tracker().Comment(id, "The story was given up.", "removed");
    story.tracker().Edit(id, {.closed = true});
  }
}

std::map<std::string, std::int64_t> Prune(Context& context, const git::Repository& repository) {
  std::map<std::string, std::int64_t> pruned;
  for (const fs::path& directory :
       ListDirectory(FindProjectDirectory(context.paths.data / "stories", repository))) {
    if (!fs::exists(History::FileIn(directory))) continue;
    try {
      const Folder folder(context, repository, directory);
      if (!folder.state().final_pull || !git::IsWorktree(folder.worktree())) continue;
      Story story(context, repository, folder.slug(), LoadPipeline(repository.checkout()));
      if (!IsStoryMerged(story)) continue;
      pruned[story.slug()] = ClearStory(story);
      for (const std::string& ref : git::RefsUnder(repository.git(), folder.refs())) {
        if (!Contains(ref, "/saved/")) repository.git().Run({"update-ref", "-d", ref});
      }
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kRefused) throw;
      context.reporter.Warning(fmt::format("{} is kept: {}; {}", directory.filename().string(),
                                           error.what(), error.hint()));
    }
  }
  return pruned;
}

}  // namespace bottega::atdd
