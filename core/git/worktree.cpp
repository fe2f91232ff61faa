#include "core/git/worktree.hpp"

#include <fmt/core.h>

#include "core/git/inner.hpp"
#include "core/git/locks.hpp"
#include "core/git/trees.hpp"

namespace bottega::git {
namespace {

/// Why git shows a worktree as locked, from the moment that it is added until it has its files.
constexpr const char* kBeingMade = "bottega is making it";

/// Where git last saw the worktree that bottega made under this name.
std::optional<fs::path> RecordedPlace(const Repository& repository, const std::string& name) {
  const fs::path git_dir = repository.common_dir() / "worktrees" / name;
  return CheckoutBehind(git_dir) ? PlaceOf(git_dir) : std::nullopt;
}

bool IsBeingMade(const fs::path& git_dir) { return FirstLineOf(git_dir / "locked") == kBeingMade; }

/// Removes the directory by an atomic rename, since other git commands read it meanwhile.
void ForgetGitDir(const Repository& repository, const fs::path& git_dir) {
  const fs::path aside = repository.private_dir() / "removing";
  RemoveTree(aside);
  fs::rename(git_dir, aside);
  RemoveTree(aside);
}

/// Whether the worktree belongs to another repository. A copied repository lists the original's
/// worktrees, and a new clone at a moved repository's old path finds its worktrees there.
bool IsAnothers(const Repository& repository, const fs::path& worktree) {
  const auto git_dir = GitDirOf(worktree);
  return git_dir && !IsWithin(*git_dir, fs::canonical(repository.common_dir()));
}

bool MayBeListed(const Repository& repository, const fs::path& path) {
  return std::ranges::any_of(ListDirectory(repository.common_dir() / "worktrees"),
                             [&](const fs::path& git_dir) {
                               return PlaceOf(git_dir).value_or("").filename() == path.filename();
                             });
}

/// Unregisters a worktree that was deleted or now belongs to another repository, since git still
/// reserves its branch. `worktree prune` would also forget the user's unmounted worktrees.
void ForgetIfLost(const Repository& repository, const fs::path& path) {
  const fs::path git_dir = repository.common_dir() / "worktrees" / path.filename();
  const auto earlier = RecordedPlace(repository, path.filename());
  const bool is_held = fs::exists(git_dir / "locked") && !IsBeingMade(git_dir);
  if (earlier && !is_held && (IsAnothers(repository, *earlier) || !fs::exists(*earlier))) {
    ForgetGitDir(repository, git_dir);
  } else if (!fs::exists(path) && MayBeListed(repository, path)) {
    repository.git().Ask({"worktree", "remove", path}, No::kAnyFailure);
  }
}

/// git-crypt looks for its key in the worktree's own git directory.
void ShareKeys(const Repository& repository, const fs::path& git_dir) {
  constexpr const char* kKeys = "git-crypt";
  if (fs::exists(git_dir / kKeys)) return;
  for (const fs::path& source :
       {repository.common_dir(), GitDirOf(repository.checkout()).value_or("")}) {
    if (source.empty() || !fs::exists(source / kKeys)) continue;
    fs::remove(git_dir / kKeys);
    return fs::create_directory_symlink(fs::relative(source / kKeys, git_dir), git_dir / kKeys);
  }
}

}  // namespace

std::vector<Worktree> ListWorktrees(const Repository& repository) {
  constexpr std::string_view kPath = "worktree ";
  constexpr std::string_view kBranch = "branch refs/heads/";
  const Completed listed = AttemptBesideOthers(
      [&] { return repository.git().Attempt({"worktree", "list", "--porcelain", "-z"}); });
  if (!listed.ok()) throw Failed("git worktree list failed: " + ComplaintOf(listed));
  std::vector<Worktree> worktrees;
  for (const std::string& line : Split(listed.out, '\0')) {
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
  return FreePlaceFor(repository, recorded.filename());
}

fs::path FreePlaceFor(const Repository& repository, const fs::path& path) {
  const fs::path& usual = repository.worktrees_dir();
  fs::path folder = usual;
  for (int number = 2; IsAnothers(repository, folder / path); ++number)
    folder = fmt::format("{}-{}", usual.string(), number);
  return folder / path;
}

fs::path FindWorktree(const Repository& repository, const std::string& name) {
  const fs::path usual = repository.worktrees_dir() / name;
  return PlaceOfWorktree(repository, RecordedPlace(repository, name).value_or(usual));
}

void ReconnectWorktree(const Repository& repository, const fs::path& path) {
  if (!IsWorktree(path) || GitDirOf(path)) return;
  const auto link = LinkIn(path);
  if (!link) return;
  // Git finds the git directory again by the last part of the link.
  if (BehindView(*link) != *link) Link(path, BehindView(*link));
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

std::optional<fs::path> FindGitDir(const Repository& repository, const fs::path& path) {
  if (auto linked = GitDirOf(path); linked && !IsAnothers(repository, path)) return linked;
  if (!fs::exists(path)) return std::nullopt;
  for (const fs::path& git_dir : ListDirectory(repository.common_dir() / "worktrees")) {
    if (PlaceOf(git_dir) != path) continue;
    // Without a view, no job can have replaced the worktree's .git.
    const bool is_its_own = !IsWorktree(path) || fs::exists(git_dir / kViewFolder);
    if (is_its_own && !IsAnothers(repository, path)) return fs::canonical(git_dir);
  }
  return std::nullopt;
}

void AddWorktree(const Repository& repository, const fs::path& path, const std::string& branch,
                 const std::string& start) {
  const Git& git = repository.git();
  const bool is_new = !branch.empty() && !repository.HasBranch(branch);
  Strings args{"worktree", "add", "--quiet", "--no-checkout", "--lock", "--reason", kBeingMade};
  if (branch.empty()) args.emplace_back("--detach");
  if (is_new) args.insert(args.end(), {"--no-track", "-b", branch});
  args.insert(args.end(), {path, branch.empty() || is_new ? start : branch});
  ForgetHalfAdded(repository);
  const FileLock lock = repository.LockSharedFiles();
  ForgetIfLost(repository, path);
  git.Run(args, WithoutHooks());
  RecordCheckoutBehind(GitDirOf(path).value(), repository.checkout());
}

void RenameWorktree(const Repository& repository, const fs::path& from, const fs::path& to) {
  const FileLock lock = repository.LockSharedFiles();
  WriteFile(GitDirOf(from).value() / "gitdir", (to / ".git").string() + "\n");
  fs::rename(from, to);
}

void CheckOut(const Repository& repository, const Git& worktree, const fs::path& git_dir,
              Reporter& reporter) {
  // Git writes the index last. Without one, the files not yet checked out would pass for deleted.
  const bool has_files = fs::exists(git_dir / "index");
  if (has_files && !IsBeingMade(git_dir)) return;
  if (fs::exists(git_dir / "index.lock")) AwaitGitIn(worktree);
  ShareKeys(repository, git_dir);
  if (!has_files)
    worktree.Run({"reset", "--hard", "--quiet", "--no-recurse-submodules"},
                 {.interruptible = true});
  RunCheckoutHook(worktree, reporter);
  fs::remove(git_dir / "locked");
}

bool HasCheckoutHook(const Git& worktree) {
  const auto git_dir = GitDirOf(worktree.directory());
  if (!git_dir || git_dir->parent_path().filename() != "worktrees") return true;
  return fs::exists(git_dir->parent_path().parent_path() / "hooks/post-checkout") ||
         worktree.AskSettings({"config", "--get-regexp", R"(^core\.hookspath$|^hook\.)"});
}

void RunCheckoutHook(const Git& worktree, Reporter& reporter) {
  if (!HasCheckoutHook(worktree)) return;
  const std::string head = worktree.Run({"rev-parse", "HEAD"});
  const std::string none(head.size(), '0');
  const Completed hook =
      worktree.In(worktree.directory())
          .Attempt({"hook", "run", "--ignore-missing", "post-checkout", "--", none, head, "1"},
                   {.interruptible = true});
  if (!hook.ok()) reporter.Warning("the post-checkout hook failed: " + ComplaintOf(hook));
}

void ForgetHalfAdded(const Repository& repository) {
  const auto is_half_added = [](const fs::path& git_dir) {
    return !CheckoutBehind(git_dir) && IsBeingMade(git_dir);
  };
  for (const fs::path& git_dir : ListDirectory(repository.common_dir() / "worktrees")) {
    if (!is_half_added(git_dir)) continue;
    const FileLock lock = repository.LockSharedFiles();  // Wait out a running `worktree add`.
    if (!is_half_added(git_dir)) continue;
    if (const auto place = PlaceOf(git_dir)) fs::remove(*place / ".git");
    ForgetGitDir(repository, git_dir);
  }
}

fs::path PlaceForRemoving(const fs::path& worktree) { return worktree.string() + ".removing"; }

void RemoveWorktree(const Repository& repository, const fs::path& path) {
  // Moved aside first: after a kill, a worktree that was half deleted would pass for edited.
  const fs::path aside = PlaceForRemoving(path);
  RemoveTree(aside);
  const auto git_dir = FindGitDir(repository, path);
  if (git_dir && fs::exists(*git_dir / "locked") && !IsBeingMade(*git_dir)) {
    throw Refused("the worktree " + path.string() + " is locked",
                  ShellLine({"git", "worktree", "unlock", path}));
  }
  {
    const FileLock lock = repository.LockSharedFiles();
    if (git_dir) fs::rename(path, aside);
    ForgetIfLost(repository, path);
  }
  RemoveTree(aside);
  const FileLock lock = repository.LockSharedFiles();  // Git may be adding a worktree there.
  std::error_code still_in_use;
  if (path.parent_path().string().starts_with(repository.worktrees_dir().string()))
    fs::remove(path.parent_path(), still_in_use);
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
    const fs::path original = repository.checkout() / file;
    if (fs::exists(fs::symlink_status(target)) || !fs::exists(fs::symlink_status(original)))
      continue;
    fs::create_directories(target.parent_path());
    fs::copy(original, target, fs::copy_options::copy_symlinks | fs::copy_options::recursive);
  }
}

}  // namespace bottega::git
