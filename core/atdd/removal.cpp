#include "core/atdd/removal.hpp"

#include <fmt/format.h>

#include "core/atdd/final_pull.hpp"
#include "core/git/refs.hpp"
#include "core/git/trees.hpp"
#include "core/git/worktree.hpp"
#include "core/node/project.hpp"
#include "core/system/interrupt.hpp"

namespace bottega::atdd {
namespace {

std::int64_t ClearStory(Story& story) {
  std::int64_t freed = 0;
  const git::Repository& repository = story.repository();
  if (fs::exists(story.folder().spec_dir())) story.BackUpSpec();
  // A scenario that was escalated still has its worktree.
  for (const auto& [slug, scenario] : story.state().scenarios) {
    if (!scenario.is_merged())
      freed += DiscardWorkspace(repository, story.PlacementOf(scenario), story.reporter());
  }
  for (const std::string& ref : git::RefsUnder(repository.git(), story.folder().refs())) {
    if (!Contains(ref, "/saved/")) repository.git().Run({"update-ref", "-d", ref});
  }
  return freed + DiscardWorkspace(repository, story.placement(), story.reporter());
}

}  // namespace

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
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kRefused || Interrupted()) throw;
      context.reporter.Warning(fmt::format("{} is kept: {}; {}", directory.filename().string(),
                                           error.what(), error.hint()));
    }
  }
  return pruned;
}

}  // namespace bottega::atdd
