#include "core/overview/subject.hpp"

#include <fmt/core.h>

#include "core/campaign/board.hpp"
#include "core/runner/project.hpp"
#include "core/task/catalog.hpp"
#include "core/task/store.hpp"

namespace bottega::overview {

Subjects::Subjects(Context& context, const git::Repository& repository)
    : context_(context),
      repository_(repository),
      stories_(FindProjectDirectory(context.paths.data / "stories", repository)),
      nodes_(FindProjectDirectory(context.paths.data / "campaigns", repository)) {}

Subject Subjects::Task(const fs::path& directory) {
  return {Kind::kTask, directory.filename(), directory, task::Store::LockFile(directory)};
}

Subject Subjects::Node(const std::string& id) const {
  return {Kind::kCampaign, id, nodes_ / campaign::NameOfNode(id),
          campaign::PrivatePathOf(repository_, id, ".lock")};
}

std::vector<Subject> Subjects::Stories() const {
  std::vector<Subject> stories;
  for (const fs::path& directory : ListDirectory(stories_)) {
    if (!fs::exists(directory / "journal.jsonl")) continue;
    stories.push_back({Kind::kStory, directory.filename(), directory, directory / "lock"});
  }
  return stories;
}

std::vector<Subject> Subjects::Nodes() const {
  std::vector<Subject> nodes;
  for (const fs::path& directory : ListDirectory(nodes_)) {
    if (!fs::is_directory(directory)) continue;
    nodes.push_back(Node(directory.filename()));
    nodes.back().directory = directory;
  }
  std::ranges::sort(nodes, {},
                    [](const Subject& node) { return std::pair(node.id.size(), node.id); });
  return nodes;
}

std::vector<Subject> Subjects::All() const {
  std::vector<Subject> all;
  for (const fs::path& directory : task::Catalog(context_, repository_).Directories())
    all.push_back(Task(directory));
  std::ranges::move(Stories(), std::back_inserter(all));
  std::ranges::move(Nodes(), std::back_inserter(all));
  return all;
}

Subject Subjects::Find(const std::string& name) const {
  for (const Subject& story : Stories()) {
    if (story.id == name) return story;
    if (!name.starts_with(story.id + "/")) continue;
    Strings known;
    for (const Subject& scenario : ScenariosOf(story)) {
      if (scenario.id == name) return scenario;
      known.push_back(scenario.id);
    }
    throw BadUsage(
        fmt::format("no scenario \"{}\" has begun", name),
        known.empty() ? "bottega atdd status " + story.id : "use one of: " + Summarize(known));
  }
  const std::string id = name.substr(name.starts_with('#') ? 1 : 0);
  if (Subject node = Node(id); !id.empty() && fs::is_directory(node.directory)) return node;
  if (name.starts_with('#') && !id.empty()) return Node(id);
  return Task(task::Catalog(context_, repository_).Find(name));
}

Subject ScenarioOf(const Subject& story, const std::string& slug) {
  return {Kind::kStory, story.id + "/" + slug, story.directory / "scenarios" / slug,
          story.lock_file};
}

std::vector<Subject> ScenariosOf(const Subject& story) {
  std::vector<Subject> scenarios;
  for (const fs::path& directory : ListDirectory(story.directory / "scenarios"))
    scenarios.push_back(ScenarioOf(story, directory.filename()));
  return scenarios;
}

std::vector<StoredRun> RunsOf(const Subject& subject) {
  std::vector<StoredRun> runs;
  for (const fs::path& directory : ListDirectory(subject.directory / "runs")) {
    if (auto receipt = ReadReceipt(directory)) runs.push_back({directory, std::move(*receipt)});
  }
  std::ranges::sort(runs, {}, &StoredRun::number);
  return runs;
}

}  // namespace bottega::overview
