#include "core/dispatch/protection.hpp"

#include <set>

#include "core/git/git_dir.hpp"
#include "core/git/trees.hpp"
#include "core/git/view.hpp"
#include "core/process/supervise.hpp"

namespace bottega {
namespace {

std::set<fs::path> CheckoutsOf(const git::Repository& repository) {
  return {repository.checkout(), repository.primary()};
}

/// Builds share these with the checkout, as a virtual environment or a folder of dependencies.
std::vector<Mount> IgnoredFolders(const git::Repository& repository) {
  // Each is a mount, and a Python project has a cache in every folder.
  constexpr std::size_t kMost = 256;
  std::vector<Mount> folders;
  for (const fs::path& checkout : CheckoutsOf(repository)) {
    const auto ignored = repository.git().In(checkout).Ask(
        {"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"});
    for (const std::string& path : Split(ignored.value_or(""), '\0')) {
      if (path.ends_with('/')) folders.push_back({(checkout / path).parent_path(), true});
    }
  }
  std::ranges::sort(folders, {},
                    [](const Mount& folder) { return std::ranges::count(folder.path, '/'); });
  folders.resize(std::min(folders.size(), kMost));
  return folders;
}

/// bottega's worktrees go by their folder, which then covers those that are made later too.
std::set<fs::path> FoldersOf(const git::Repository& repository) {
  std::set<fs::path> folders = CheckoutsOf(repository);
  folders.insert({repository.common_dir(), repository.worktrees_dir()});
  for (const fs::path& git_dir : ListDirectory(repository.common_dir() / "worktrees")) {
    const auto place = git::PlaceOf(git_dir);
    if (!place || folders.contains(place->parent_path())) continue;
    const bool is_beside_others = git::CheckoutBehind(git_dir) &&
                                  Contains(place->parent_path().filename().native(), "-worktrees");
    folders.insert(is_beside_others ? place->parent_path() : *place);
  }
  return folders;
}

void SaveUncommitted(const git::Git& checkout) {
  const auto index = checkout.Ask({"rev-parse", "--path-format=absolute", "--git-path", "index"});
  if (!index || !fs::exists(*index)) return;  // A bare repository has none.
  const git::Status status = git::ReadStatus(checkout);
  if ((status.is_clean && status.untracked.empty()) || status.head == "(initial)") return;
  const std::string tree = git::TreeOfFiles(checkout, status);
  const std::string ref = "refs/bottega/checkout/" + git::Abbreviated(tree);
  if (!checkout.FindCommit(ref)) git::SaveTree(checkout, ref, tree, status.head);
}

}  // namespace

std::string ObstacleToProtection(const fs::path& folder) {
  const Job trial{.argv = {"/bin/sh", "-c", ":"}, .cwd = "/", .mounts = {{folder}}};
  return Supervise(trial, {.on_output = [](std::string_view) {}}).unprotected;
}

std::string Protection::Obstacle(Reporter& reporter) {
  const std::scoped_lock lock(mutex_);
  if (obstacle_) return *obstacle_;
  obstacle_ = ObstacleToProtection(repository_.common_dir());
  if (!obstacle_->empty()) {
    reporter.Warning(
        "this system does not let bottega make your checkout read-only to agents, so its "
        "uncommitted work is saved under refs/bottega/checkout/; for the cure: bottega doctor");
  }
  return *obstacle_;
}

std::vector<Mount> Protection::MountsFor(const fs::path& worktree, const Strings& writable) {
  std::unique_lock lock(mutex_);
  if (!ignored_folders_) ignored_folders_ = IgnoredFolders(repository_);
  std::vector<Mount> mounts = *ignored_folders_;
  lock.unlock();
  const auto add = [&](const fs::path& path, bool is_writable) {
    std::error_code absent;
    const fs::path real = fs::canonical(path, absent);
    if (!absent) mounts.push_back({real, is_writable});
  };
  // These matter when the checkout is a home directory.
  for (const std::string& path : writable) add(path, true);
  add(fs::temp_directory_path(), true);
  add(GetVariable("XDG_CACHE_HOME").value_or(GetVariable("HOME").value_or("") + "/.cache"), true);
  for (const fs::path& folder : FoldersOf(repository_)) add(folder, false);
  add(repository_.git().rules().hooks, false);
  add(worktree, true);
  add(worktree / ".git", false);
  for (const fs::path& folder : git::FoldersOfView(git::GitDirOf(worktree).value()))
    add(folder, true);
  return Needed(mounts);
}

void Protection::SaveCheckout(EpochSeconds now) {
  constexpr EpochSeconds kSecondsBetweenSaves = 60;
  const std::scoped_lock lock(mutex_);
  if (saved_at_ && now < *saved_at_ + kSecondsBetweenSaves) return;
  for (const fs::path& checkout : CheckoutsOf(repository_))
    SaveUncommitted(repository_.git().In(checkout));
  saved_at_ = now;
}

}  // namespace bottega
