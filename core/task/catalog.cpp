#include "core/task/catalog.hpp"

#include <fmt/core.h>

#include "core/git/refs.hpp"
#include "core/git/worktree.hpp"
#include "core/node/inheritance.hpp"
#include "core/node/project.hpp"
#include "core/task/folder.hpp"

namespace bottega::task {
namespace {

Error NoSuchTask(const std::string& name, const fs::path& data, const git::Repository& repository) {
  const std::string message = fmt::format("no task in this repository matches \"{}\"", name);
  std::vector<fs::path> earlier = EarlierWork(data, repository);
  std::erase_if(earlier, [&](const fs::path& directory) {
    return name.empty() || !Contains(directory.filename().string(), Lowercase(name));
  });
  if (earlier.empty()) return BadUsage(message, "bottega list");
  return BadUsage(fmt::format("{}, but an earlier repository in this place left {}", message,
                              earlier.front().filename().string()),
                  InheritanceHint(earlier, repository));
}

}  // namespace

Catalog::Catalog(Context& context, const git::Repository& repository)
    : context_(context),
      repository_(repository),
      directory_(FindProjectDirectory(context.paths.data / "tasks", repository)) {}

fs::path Catalog::Find(const std::string& name) const {
  const bool is_plain = !name.empty() && !Contains(name, "/") && !name.starts_with('.');
  if (is_plain && Folder::Exists(directory_ / name)) return directory_ / name;
  Strings matches;
  for (const fs::path& directory : ListDirectory(directory_)) {
    const std::string id = directory.filename();
    if (is_plain && Contains(id, Lowercase(name)) && Folder::Exists(directory))
      matches.push_back(id);
  }
  if (matches.size() == 1) return directory_ / matches.front();
  if (matches.empty()) throw NoSuchTask(name, context_.paths.data, repository_);
  throw BadUsage(
      fmt::format("\"{}\" matches {} tasks: {}", name, matches.size(), Summarize(matches)),
      "give more of the id");
}

std::optional<fs::path> Catalog::Around(const fs::path& folder) const {
  for (fs::path top = folder; top.has_relative_path(); top = top.parent_path()) {
    fs::path directory = directory_ / top.filename();
    if (!git::IsWorktree(top) || !Folder::Exists(directory)) continue;
    const fs::path recorded = Folder(context_, directory).state().created.worktree;
    if (git::PlaceOfWorktree(repository_, recorded) == top) return directory;
  }
  return std::nullopt;
}

std::vector<fs::path> Catalog::Directories() const {
  std::vector<fs::path> directories = ListDirectory(directory_);
  std::erase_if(directories, [](const fs::path& directory) { return !Folder::Exists(directory); });
  return directories;
}

std::vector<Summary> Catalog::List() const {
  std::vector<Summary> summaries;
  for (const fs::path& directory : Directories()) {
    try {
      summaries.push_back(Folder::ReadSummary(context_, directory));
    } catch (const Error& error) {
      context_.reporter.Warning(fmt::format("{}; {}", error.what(), error.hint()));
    }
  }
  return summaries;
}

fs::path Catalog::Claim(const std::string& id) {
  directory_ = ClaimProjectDirectory(context_.paths.data / "tasks", repository_);
  for (int n = 1;; ++n) {
    const std::string candidate = n == 1 ? id : fmt::format("{}-{}", id, n);
    // Another data directory may have used the name in this same repository.
    if (!git::RefsUnder(repository_.git(), "refs/bottega/tasks/" + candidate).empty()) continue;
    if (fs::exists(repository_.worktrees_dir() / candidate)) continue;
    if (fs::create_directory(directory_ / candidate)) return directory_ / candidate;
  }
}

}  // namespace bottega::task
