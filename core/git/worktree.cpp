#include "core/git/worktree.hpp"

#include <fmt/core.h>

#include "core/git/trees.hpp"

namespace bottega::git {
namespace {

constexpr const char* kCheckoutFile = "bottega-checkout";

/// `git worktree repair` leaves out the links between submodules and their git directories.
void ReconnectSubmodules(const Git& git, const fs::path& checkout, const fs::path& git_dir) {
  constexpr std::string_view kPrefix = "submodule.";
  const Completed listed = git.Attempt({"config", "--file", checkout / ".gitmodules", "-z",
                                        "--get-regexp", R"(^submodule\..+\.path$)"});
  for (const std::string& entry : Split(listed.out, '\0')) {
    const Strings key_and_path = Split(entry, '\n');
    if (key_and_path.size() != 2) continue;
    const std::string& key = key_and_path[0];
    const std::string name = key.substr(kPrefix.size(), key.rfind('.') - kPrefix.size());
    const fs::path module = fs::weakly_canonical(git_dir / "modules" / name);
    const fs::path folder = fs::weakly_canonical(checkout / key_and_path[1]);
    // An agent may have written .gitmodules, so its names must not lead elsewhere.
    if (!IsWithin(module, git_dir / "modules") || !IsWithin(folder, checkout)) continue;
    if (!fs::exists(module / "config") || !fs::is_regular_file(folder / ".git")) continue;
    WriteFile(folder / ".git", fmt::format("gitdir: {}\n", fs::relative(module, folder).string()));
    git.Run({"config", "--file", module / "config", "core.worktree", fs::relative(folder, module)});
    ReconnectSubmodules(git, folder, module);
  }
}

/// Where git last saw the worktree that bottega made under this name.
std::optional<fs::path> RecordedPlace(const Repository& repository, const std::string& name) {
  const fs::path git_dir = repository.common_dir() / "worktrees" / name;
  if (!CheckoutBehind(git_dir) || !fs::exists(git_dir / "gitdir")) return std::nullopt;
  return (git_dir / TrimEnd(ReadBytes(git_dir / "gitdir"))).lexically_normal().parent_path();
}

/// A copy of a repository lists the worktrees of the original, and a clone in a moved one's old
/// place finds that one's beside it.
bool IsAnothers(const Repository& repository, const fs::path& worktree) {
  const auto git_dir = GitDirOf(worktree);
  return git_dir && !IsWithin(*git_dir, fs::canonical(repository.common_dir()));
}

/// Git holds the branch of a folder that was deleted, or is another's now, also of one from before
/// the repository was moved. `worktree prune` would forget the user's unmounted ones too.
void ForgetIfLost(const Repository& repository, const fs::path& path) {
  const auto earlier = RecordedPlace(repository, path.filename());
  // Git has no command that forgets a worktree and leaves its folder.
  if (earlier && IsAnothers(repository, *earlier))
    fs::remove_all(repository.common_dir() / "worktrees" / path.filename());
  if (earlier && *earlier != path && !fs::exists(*earlier))
    repository.git().Ask({"worktree", "remove", *earlier});
  if (!fs::exists(path)) repository.git().Ask({"worktree", "remove", path});
}

}  // namespace

bool IsWorktree(const fs::path& path) { return fs::exists(path / ".git"); }

std::optional<fs::path> GitDirOf(const fs::path& worktree) {
  constexpr std::string_view kPrefix = "gitdir: ";
  if (!fs::is_regular_file(worktree / ".git")) return std::nullopt;
  const std::string link = ReadBytes(worktree / ".git");
  if (!link.starts_with(kPrefix)) return std::nullopt;
  const fs::path git_dir = worktree / TrimEnd(std::string_view(link).substr(kPrefix.size()));
  return fs::exists(git_dir / "HEAD") ? std::optional(fs::canonical(git_dir)) : std::nullopt;
}

std::vector<Worktree> ListWorktrees(const Repository& repository) {
  constexpr std::string_view kPath = "worktree ";
  constexpr std::string_view kBranch = "branch refs/heads/";
  const FileLock lock = repository.LockSharedFiles();  // Git trips over one that is half made.
  std::vector<Worktree> worktrees;
  for (const std::string& line :
       Split(repository.git().Run({"worktree", "list", "--porcelain", "-z"}), '\0')) {
    if (line.starts_with(kPath)) {
      const fs::path path = line.substr(kPath.size());
      worktrees.push_back(
          {.path = path, .is_users_checkout = worktrees.empty() || path == repository.checkout()});
    }
    if (line.starts_with(kBranch)) worktrees.back().branch = line.substr(kBranch.size());
    if (line.starts_with("locked")) worktrees.back().is_locked = true;
  }
  std::erase_if(worktrees, [&](const Worktree& one) { return IsAnothers(repository, one.path); });
  return worktrees;
}

bool IsIdle(const Git& worktree) {
  const fs::path git_dir = worktree.Run({"rev-parse", "--absolute-git-dir"});
  for (const char* mark : {"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "BISECT_LOG",
                           "rebase-merge", "rebase-apply", "sequencer"}) {
    if (fs::exists(git_dir / mark)) return false;
  }
  const Status status = ReadStatus(worktree);
  return status.is_clean && status.untracked.empty() && status.nested.empty();
}

fs::path PlaceOfWorktree(const Repository& repository, const fs::path& recorded) {
  if (IsWorktree(recorded) && !IsAnothers(repository, recorded)) return recorded;
  const fs::path usual = repository.worktrees_dir();
  fs::path folder = usual;
  for (int number = 2; IsAnothers(repository, folder / recorded.filename()); ++number)
    folder = fmt::format("{}-{}", usual.string(), number);
  return folder / recorded.filename();
}

fs::path FindWorktree(const Repository& repository, const std::string& name) {
  const fs::path usual = repository.worktrees_dir() / name;
  return PlaceOfWorktree(repository, RecordedPlace(repository, name).value_or(usual));
}

void ReconnectWorktree(const Repository& repository, const fs::path& path) {
  if (!IsWorktree(path) || GitDirOf(path)) return;
  const Completed answer =
      Git(path).Attempt({"rev-parse", "--git-dir"}, {.variables = {{"LC_ALL", "C"}}});
  if (!Contains(answer.err, "not a git repository")) return;
  const FileLock lock = repository.LockSharedFiles();
  ReconnectSubmodules(repository.git(), path,
                      repository.common_dir() / "worktrees" / path.filename());
  repository.git().Attempt({"worktree", "repair", path});
  if (GitDirOf(path)) return;
  throw Refused(
      fmt::format("the worktree {} belongs to an earlier clone, which took its branch and "
                  "snapshots with it; its files are untouched",
                  path.string()),
      "set it aside, run the command again, and copy what you need from it: " +
          ShellLine({"mv", path, path.string() + ".old"}));
}

std::optional<fs::path> CheckoutBehind(const fs::path& git_dir) {
  if (!fs::exists(git_dir / kCheckoutFile)) return std::nullopt;
  return ReadBytes(git_dir / kCheckoutFile);
}

void AddWorktree(const Repository& repository, const fs::path& path, const std::string& branch,
                 const std::string& start) {
  const Git& git = repository.git();
  const FileLock lock = repository.LockSharedFiles();
  ForgetIfLost(repository, path);
  if (branch.empty()) {
    git.Run({"worktree", "add", "--quiet", "--detach", path, start}, {.interruptible = true});
  } else {
    if (!repository.HasBranch(branch)) git.Run({"branch", "--no-track", branch, start});
    git.Run({"worktree", "add", "--quiet", path, branch}, {.interruptible = true});
  }
  if (const auto git_dir = GitDirOf(path)) {
    WriteFile(*git_dir / kCheckoutFile, repository.checkout().string());
  }
}

void RemoveWorktree(const Repository& repository, const fs::path& path) {
  const FileLock lock = repository.LockSharedFiles();
  if (IsWorktree(path)) {
    repository.git().Run({"worktree", "remove", "--force", path});
  } else {
    ForgetIfLost(repository, path);
  }
  std::error_code still_in_use;
  fs::remove(repository.worktrees_dir(), still_in_use);
}

void DeleteBranch(const Repository& repository, const std::string& branch) {
  const FileLock lock = repository.LockSharedFiles();
  if (repository.HasBranch(branch)) repository.git().Run({"branch", "--quiet", "-D", branch});
}

Strings IncludedFiles(const Repository& repository) {
  const fs::path list = repository.checkout() / ".worktreeinclude";
  if (!fs::exists(list)) return {};
  const Git& git = repository.git();
  const std::string listed =
      git.Run({"ls-files", "-z", "--others", "--ignored", "--exclude-from=" + list.string()});
  return Split(git.Attempt({"check-ignore", "-z", "--stdin"}, {.input = listed}).out, '\0');
}

void CopyIncludedFiles(const Repository& repository, const Strings& files,
                       const fs::path& worktree) {
  for (const std::string& file : files) {
    const fs::path target = worktree / file;
    if (fs::exists(fs::symlink_status(target))) continue;
    fs::create_directories(target.parent_path());
    fs::copy(repository.checkout() / file, target,
             fs::copy_options::copy_symlinks | fs::copy_options::recursive);
  }
}

void CheckOutSubmodules(const Repository& repository, const Git& worktree, Reporter& reporter) {
  if (!fs::exists(worktree.directory() / ".gitmodules")) return;
  const FileLock lock = repository.LockSharedFiles();
  const Completed update = worktree.Attempt(
      {"submodule", "--quiet", "update", "--init", "--recursive"}, {.interruptible = true});
  if (!update.ok()) reporter.Warning("cannot check out the submodules: " + ComplaintOf(update));
}

}  // namespace bottega::git
