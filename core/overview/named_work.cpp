#include "core/overview/named_work.hpp"

#include <fmt/core.h>

#include "core/campaign/board.hpp"
#include "core/node/history.hpp"
#include "core/node/project.hpp"
#include "core/task/catalog.hpp"
#include "core/task/folder.hpp"

namespace bottega::overview {

KnownWork::KnownWork(Context& context, const git::Repository& repository)
    : context_(context),
      repository_(repository),
      stories_(FindProjectDirectory(context.paths.data / "stories", repository)),
      nodes_(FindProjectDirectory(context.paths.data / "campaigns", repository)) {}

NamedWork KnownWork::Task(const fs::path& directory) {
  return {Kind::kTask, directory.filename(), directory, task::Folder::LockFile(directory)};
}

NamedWork KnownWork::Node(const std::string& id) const {
  return {Kind::kCampaign, id, nodes_ / campaign::NameOfNode(id),
          campaign::PrivatePathOf(repository_, id, ".lock")};
}

std::vector<NamedWork> KnownWork::Stories() const {
  std::vector<NamedWork> stories;
  for (const fs::path& directory : ListDirectory(stories_)) {
    if (!fs::exists(History::FileIn(directory))) continue;
    stories.push_back({Kind::kStory, directory.filename(), directory, directory / "lock"});
  }
  return stories;
}

std::vector<NamedWork> KnownWork::Nodes() const {
  std::vector<NamedWork> nodes;
  for (const fs::path& directory : ListDirectory(nodes_)) {
    if (!fs::is_directory(directory)) continue;
    nodes.push_back(Node(directory.filename()));
    nodes.back().directory = directory;
  }
  std::ranges::sort(nodes, {},
                    [](const NamedWork& node) { return std::pair(node.id.size(), node.id); });
  return nodes;
}

std::vector<NamedWork> KnownWork::All() const {
  std::vector<NamedWork> all;
  for (const fs::path& directory : task::Catalog(context_, repository_).Directories())
    all.push_back(Task(directory));
  std::ranges::move(Stories(), std::back_inserter(all));
  std::ranges::move(Nodes(), std::back_inserter(all));
  return all;
}

NamedWork KnownWork::Find(const std::string& name) const {
  for (const NamedWork& story : Stories()) {
    if (story.id == name) return story;
    if (!name.starts_with(story.id + "/")) continue;
    Strings known;
    for (const NamedWork& scenario : ScenariosOf(story)) {
      if (scenario.id == name) return scenario;
      known.push_back(scenario.id);
    }
    throw BadUsage(
        fmt::format("no scenario \"{}\" has begun", name),
        known.empty() ? "bottega atdd status " + story.id : "use one of: " + Summarize(known));
  }
  const std::string id = name.substr(name.starts_with('#') ? 1 : 0);
  if (NamedWork node = Node(id); !id.empty() && fs::is_directory(node.directory)) return node;
  if (name.starts_with('#') && !id.empty()) return Node(id);
  return Task(task::Catalog(context_, repository_).Find(name));
}

NamedWork ScenarioOf(const NamedWork& story, const std::string& slug) {
  return {Kind::kStory, story.id + "/" + slug, story.directory / "scenarios" / slug,
          story.lock_file};
}

std::vector<NamedWork> ScenariosOf(const NamedWork& story) {
  std::vector<NamedWork> scenarios;
  for (const fs::path& directory : ListDirectory(story.directory / "scenarios"))
    scenarios.push_back(ScenarioOf(story, directory.filename()));
  return scenarios;
}

std::vector<StoredRun> RunsOf(const NamedWork& work) {
  std::vector<StoredRun> runs;
  for (const fs::path& directory : ListDirectory(work.directory / "runs")) {
    if (auto receipt = ReadReceipt(directory)) runs.push_back({directory, std::move(*receipt)});
  }
  std::ranges::sort(runs, {}, &StoredRun::number);
  return runs;
}

}  // namespace bottega::overview
