#include "core/git/repository.hpp"

#include <fmt/core.h>

#include "core/git/worktree.hpp"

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

/// A submodule's git directory says where its checkout is. A bare one has none but itself.
fs::path PrimaryCheckout(const Git& here, const fs::path& common_dir) {
  if (common_dir.filename() == ".git") return common_dir.parent_path();
  const auto named = here.Ask({"config", "--file", common_dir / "config", "core.worktree"});
  return named ? fs::weakly_canonical(common_dir / *named) : common_dir;
}

bool IsCheckoutOf(const fs::path& directory, const fs::path& common_dir) {
  return Git(directory).Ask({"rev-parse", "--path-format=absolute", "--git-common-dir"}) ==
         common_dir.string();
}

}  // namespace

Repository::Repository(fs::path checkout, fs::path primary, fs::path common_dir)
    : git_(std::move(checkout)), primary_(std::move(primary)), common_dir_(std::move(common_dir)) {}

Repository Repository::Discover(const fs::path& directory) {
  const Git here(directory);
  const Completed answer = here.Attempt(
      {"rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir", "--git-dir"},
      {.variables = {{"LC_ALL", "C"}}});
  const Strings lines = Split(answer.out, '\n');
  if (!answer.ok() || lines.size() != 3) RefuseDirectory(directory, answer);
  const fs::path top = lines[0];
  const fs::path common_dir = lines[1];
  const fs::path primary = lines[1] == lines[2] ? top : PrimaryCheckout(here, common_dir);
  Repository repository(top, primary, common_dir);
  const auto behind = CheckoutBehind(lines[2]);
  if (behind && IsCheckoutOf(*behind, common_dir)) {
    repository.git_ = Git(*behind);
  } else if (behind || IsWithin(top, repository.worktrees_dir())) {
    // Without a primary checkout, the git directory serves for everything but reading files.
    repository.git_ = Git(primary);
  }
  return repository;
}

std::string Repository::name() const { return primary_.filename(); }

fs::path Repository::worktrees_dir() const {
  return fs::weakly_canonical(primary_.parent_path() / (name() + "-worktrees"));
}

void Repository::RequireCommits() const {
  if (!git_.Run({"rev-list", "--max-count=1", "--all"}).empty()) return;
  throw Refused(checkout().string() + " has no commits yet, so there is nothing to branch from",
                "git add -A && git commit --allow-empty -m 'First commit'");
}

void Repository::RequireIdentity() const {
  if (git_.Ask({"var", "GIT_AUTHOR_IDENT"}) && git_.Ask({"var", "GIT_COMMITTER_IDENT"})) return;
  throw Refused("git has no identity to commit with",
                "git config --global user.name 'Your Name' && "
                "git config --global user.email you@example.com");
}

bool Repository::HasBranch(const std::string& branch) const {
  return git_.FindCommit("refs/heads/" + branch).has_value();
}

}  // namespace bottega::git
