#include "core/git/repository.hpp"

#include <unistd.h>

#include <fmt/core.h>

#include "core/git/git_dir.hpp"
#include "core/system/hash.hpp"

namespace bottega::git {
namespace {

[[noreturn]] void RefuseDirectory(const fs::path& directory, const Completed& answer) {
  if (Contains(answer.err, "not a git repository: ")) {
    throw Refused(directory.string() + " belongs to a repository that was moved or deleted",
                  "run the command from the repository's own folder");
  }
  if (Contains(answer.err, "not a git repository")) {
    throw NoRepository(Refused(directory.string() + " is not in a git repository",
                               "cd into your repository, or make one here with: git init"));
  }
  throw Refused(fmt::format("git cannot work in {}: {}", directory.string(), ComplaintOf(answer)),
                "run bottega from a checkout of your repository");
}

/// Whether `folder` holds a bare repository and its worktrees, with a .git file that leads to it.
bool IsTopOfBareLayout(const fs::path& folder, const fs::path& common_dir) {
  return folder == common_dir.parent_path() && GitDirOf(folder) == common_dir;
}

/// A submodule's git directory names its checkout. A bare repository counts as its own checkout.
fs::path PrimaryCheckout(const Git& here, const fs::path& common_dir) {
  fs::path parent = common_dir.parent_path();
  if (common_dir.filename() == ".git" || IsTopOfBareLayout(parent, common_dir)) return parent;
  const auto named = here.Ask({"config", "--file", common_dir / "config", "core.worktree"});
  return named ? fs::weakly_canonical(common_dir / *named) : common_dir;
}

bool IsCheckoutOf(const fs::path& directory, const fs::path& common_dir) {
  return Git(directory).Ask({"rev-parse", "--path-format=absolute", "--git-common-dir"},
                            No::kAnyFailure) == common_dir.string();
}

/// For a bare repository: the user's worktree of its default branch, or else any of theirs.
std::optional<fs::path> UsersWorktree(const fs::path& common_dir) {
  std::optional<fs::path> chosen;
  const auto usual = Git(common_dir).Ask({"symbolic-ref", "--quiet", "HEAD"});
  for (const fs::path& git_dir : ListDirectory(common_dir / "worktrees")) {
    const auto place = PlaceOf(git_dir);
    if (!place || !IsWorktree(*place) || CheckoutBehind(git_dir)) continue;
    if (!chosen || Git(*place).Ask({"symbolic-ref", "--quiet", "HEAD"}, No::kAnyFailure) == usual)
      chosen = place;
  }
  return chosen;
}

/// From `top`, the nearest folder at or above `start` that git does not ignore: a build folder can
/// look like a project.
std::string OutsideIgnored(const fs::path& top, const fs::path& start) {
  fs::path folder = start.lexically_relative(top);
  while (!folder.empty() &&
         Git(top).Ask({"check-ignore", "--quiet", "./" + folder.string()}, No::kAnyFailure))
    folder = folder.parent_path();
  return folder;
}

/// Beside the checkout, worktrees must not turn up as files of another repository.
bool HasRoomBeside(const fs::path& folder) {
  if (::access((fs::exists(folder) ? folder : folder.parent_path()).c_str(), W_OK) != 0)
    return false;
  for (fs::path above = folder.parent_path(); above.has_relative_path();
       above = above.parent_path()) {
    if (IsWorktree(above)) return false;
  }
  return true;
}

}  // namespace

Repository::Repository(fs::path checkout, fs::path primary, fs::path common_dir)
    : git_(Git::OfRepository(std::move(checkout), common_dir)),
      primary_(std::move(primary)),
      common_dir_(std::move(common_dir)),
      worktrees_dir_(fs::weakly_canonical(primary_.parent_path() / (name() + "-worktrees"))) {}

Repository Repository::Discover(const fs::path& directory) {
  const Git here(directory);
  const Completed answer = here.Attempt(
      {"rev-parse", "--path-format=absolute", "--git-common-dir", "--git-dir", "--show-toplevel"});
  const Strings lines = Split(answer.out, '\n');
  if (lines.size() == 2) {  // Git prints no top-level folder outside a checkout.
    const fs::path top = fs::path(lines[0]).parent_path();
    if (IsTopOfBareLayout(top, lines[0]))
      return {UsersWorktree(lines[0]).value_or(top), top, lines[0]};
  }
  if (!answer.ok() || lines.size() != 3) RefuseDirectory(directory, answer);
  const fs::path top = lines[2];
  const fs::path git_dir = BehindView(lines[1]);
  const fs::path common_dir =
      git_dir == lines[1] ? fs::path(lines[0]) : git_dir.parent_path().parent_path();
  const fs::path primary = common_dir == git_dir ? top : PrimaryCheckout(here, common_dir);
  Repository repository(top, primary, common_dir);
  const fs::path start = fs::weakly_canonical(directory);
  if (start != top && IsWithin(start, top)) repository.folder_ = OutsideIgnored(top, start);
  const auto behind = CheckoutBehind(git_dir);
  if (behind && IsCheckoutOf(*behind, common_dir)) {
    repository.git_ = Git::OfRepository(*behind, common_dir);
  } else if (behind || git_dir != lines[1] || IsWithin(top, repository.worktrees_dir())) {
    // Without a primary checkout, the git directory serves for everything but reading files.
    repository.git_ = Git::OfRepository(primary, common_dir);
  }
  return repository;
}

void Repository::Prefer(const Preferences& preferences) {
  git_.rules().timeout_seconds = preferences.timeout_seconds;
  git_.rules().signs_off = preferences.signs_off;
  is_worktrees_dir_chosen_ = !preferences.worktrees_dir.empty();
  if (!is_worktrees_dir_chosen_ && HasRoomBeside(worktrees_dir_)) return;
  const fs::path shared =
      is_worktrees_dir_chosen_ ? preferences.worktrees_dir : preferences.data_dir / "worktrees";
  worktrees_dir_ =
      fs::weakly_canonical(shared / (name() + "-" + Sha256(common_dir_.string()).substr(0, 8)));
}

void Repository::RequireWorktreesOutside() const {
  for (const fs::path& top : {checkout(), primary_}) {
    if (!is_worktrees_dir_chosen_ || !IsWithin(worktrees_dir_, top) ||
        IsTopOfBareLayout(top, common_dir_))
      continue;
    throw Refused(fmt::format("\"worktrees_dir\" lies inside the checkout {}, where git and your "
                              "tests would take the agents' files for yours",
                              top.string()),
                  "set it in config.json to a folder outside the checkout, or leave it out");
  }
}

void Repository::FindHooks() {
  const auto named = git_.AskSettings({"config", "--type=path", "--get", "core.hooksPath"});
  if (!named || named->empty() || named->starts_with('/')) return;
  const fs::path folder = (checkout() / *named).lexically_normal();
  if (!fs::exists(folder)) return;
  // A worktree has its own copy of a folder that is tracked whole. Git fails on one outside.
  const bool is_tracked =
      git_.Ask({"ls-files", "--others", "--directory", "--", *named}, No::kAnyFailure) == "" &&
      git_.Ask({"ls-files", "--error-unmatch", "--", *named});
  if (is_tracked) return;
  git_.rules().hooks = folder;
}

void Repository::WithholdFromHooks(std::function<void(Environment&)> withhold) {
  git_.rules().withhold_from_hooks = std::move(withhold);
}

std::string Repository::name() const { return primary_.filename(); }

void Repository::RequireCommits() const {
  if (!git_.Run({"rev-list", "--max-count=1", "--all"}).empty()) return;
  throw Refused(checkout().string() + " has no commits yet, so there is nothing to branch from",
                "git add -A && git commit --allow-empty -m 'First commit'");
}

void Repository::RequireIdentity() const {
  if (git_.AskSettings({"var", "GIT_AUTHOR_IDENT"}, No::kAnyFailure) &&
      git_.AskSettings({"var", "GIT_COMMITTER_IDENT"}, No::kAnyFailure))
    return;
  throw Refused("git has no identity to commit with",
                "git config --global user.name 'Your Name' && "
                "git config --global user.email you@example.com");
}

bool Repository::HasBranch(const std::string& branch) const {
  return git_.FindCommit("refs/heads/" + branch).has_value();
}

}  // namespace bottega::git
