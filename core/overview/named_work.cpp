#include "core/overview/named_work.hpp"

#include <fmt/core.h>

#include "core/atdd/folder.hpp"
#include "core/campaign/board.hpp"
#include "core/node/history.hpp"
#include "core/node/project.hpp"
#include "core/system/log.hpp"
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
    if (name.starts_with(story.id + "/"))
      return FindScenario(story, name.substr(story.id.size() + 1));
  }
  const std::string id = name.substr(name.starts_with('#') ? 1 : 0);
  if (NamedWork node = Node(id); !id.empty() && fs::is_directory(node.directory)) return node;
  if (name.starts_with('#') && !id.empty()) return Node(id);
  // Ask the tracker first, because most numbers also match the timestamp in some task's id.
  const bool is_number = IsNumber(name);
  if (const auto node = is_number ? FindInTracker(name) : std::nullopt) return *node;
  try {
    return Task(task::Catalog(context_, repository_).Find(name));
  } catch (const Error&) {
    if (const auto node = is_number ? std::nullopt : FindInTracker(name)) return *node;
    throw;
  }
}

NamedWork KnownWork::FindScenario(const NamedWork& story, const std::string& slug) const {
  if (atdd::Folder(context_, repository_, story.directory).state().scenarios.contains(slug))
    return ScenarioOf(story, slug);
  throw BadUsage(fmt::format("the story {} has no scenario \"{}\"", story.id, slug),
                 "bottega show " + story.id);
}

std::optional<NamedWork> KnownWork::FindInTracker(const std::string& name) const try {
  campaign::Board board(context_, repository_, {}, campaign::Purpose::kReport);
  const campaign::Entry entry = board.store().Load(name);
  return Has(entry.issue.labels, campaign::kListedLabel) ? std::optional(Node(entry.id()))
                                                         : std::nullopt;
} catch (const Error& error) {
  // With the tracker away, a node's number must not be taken for a part of a task's id.
  if (error.kind() == ErrorKind::kFailed && fs::exists(nodes_)) throw;
  LogDebug("the tracker has no node {}: {}", name, error.what());
  return std::nullopt;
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
