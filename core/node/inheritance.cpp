#include "core/node/inheritance.hpp"

#include <fmt/core.h>

#include "core/node/history.hpp"
#include "core/node/project_marks.hpp"

namespace bottega {
namespace {

constexpr const char* kInheritKey = "bottega.inherit";

/// A command that was refused can leave a directory with nothing but a lock and a log.
bool HoldsWork(const fs::path& directory) {
  return fs::exists(History::FileIn(directory)) || fs::exists(directory / "runs") ||
         fs::exists(directory / "tests");
}

std::vector<fs::path> WorkIn(const fs::path& folder) {
  std::vector<fs::path> work = ListDirectory(folder);
  std::erase_if(work, std::not_fn(HoldsWork));
  return work;
}

std::vector<fs::path> EarlierWorkUnder(const fs::path& root, const git::Repository& repository) {
  std::vector<fs::path> work;
  for (const fs::path& folder : EarlierProjectFolders(root, repository))
    std::ranges::move(WorkIn(folder), std::back_inserter(work));
  return work;
}

std::vector<fs::path> EarlierTasksAndStories(const fs::path& data,
                                             const git::Repository& repository) {
  std::vector<fs::path> work = EarlierWorkUnder(data / "tasks", repository);
  std::ranges::move(EarlierWorkUnder(data / "stories", repository), std::back_inserter(work));
  return work;
}

bool IsAskedToInherit(const git::Repository& repository) {
  return repository.git().Ask({"config", "--local", "--type=bool", "--get", kInheritKey}) == "true";
}

void MoveWork(const fs::path& from, const fs::path& to) {
  for (const fs::path& directory : WorkIn(from)) {
    const fs::path target = to / directory.filename();
    if (HoldsWork(target)) continue;
    fs::remove_all(target);
    fs::rename(directory, target);
  }
}

void InheritUnder(const fs::path& root, const git::Repository& repository) {
  if (!fs::exists(root)) return;
  const FileLock lock = LockProjectFolders(root);
  for (const fs::path& folder : EarlierProjectFolders(root, repository)) {
    if (WorkIn(folder).empty()) continue;
    const std::optional<fs::path> own = OwnProjectFolder(root, repository);
    // Taking the whole folder is better, as journals name test logs by their full paths.
    if (!own || WorkIn(*own).empty()) {
      MarkProjectFolder(folder, repository);
    } else {
      MoveWork(folder, *own);
    }
  }
}

}  // namespace

std::vector<fs::path> EarlierWork(const fs::path& data, const git::Repository& repository) {
  for (const char* kind : {"tasks", "stories"}) InheritIfAsked(data / kind, repository);
  return EarlierTasksAndStories(data, repository);
}

std::string InheritanceHint(const std::vector<fs::path>& work, const git::Repository& repository) {
  if (IsAskedToInherit(repository)) {
    return fmt::format(
        "{} cannot be taken over, as this repository has its own of that name; "
        "move that folder elsewhere, or delete it",
        work.front().string());
  }
  return fmt::format(
      "if that one was moved, run `bottega status` in it; if it is gone, take its work over: "
      "git config {} true",
      kInheritKey);
}

void WarnOfEarlierWork(const fs::path& data, const git::Repository& repository,
                       Reporter& reporter) {
  const std::vector<fs::path> work = EarlierWork(data, repository);
  if (work.empty()) return;
  Strings names;
  names.reserve(work.size());
  for (const fs::path& directory : work) names.push_back(directory.filename());
  reporter.Warning(fmt::format("an earlier repository in this place left tasks or stories ({}); {}",
                               Summarize(names), InheritanceHint(work, repository)));
}

void InheritIfAsked(const fs::path& root, const git::Repository& repository) {
  if (EarlierWorkUnder(root, repository).empty() || !IsAskedToInherit(repository)) return;
  const fs::path data = root.parent_path();
  for (const char* kind : {"tasks", "stories", "campaigns"}) InheritUnder(data / kind, repository);
  if (!EarlierTasksAndStories(data, repository).empty()) return;
  // The word was about this predecessor. Left standing, it would take the work of a later one.
  const FileLock lock = repository.LockSharedFiles();
  repository.git().Attempt({"config", "--local", "--unset-all", kInheritKey});
}

}  // namespace bottega
