#include "core/dispatch/base_settings.hpp"

#include "core/git/base.hpp"
#include "core/git/git_dir.hpp"
#include "core/git/remote.hpp"

namespace bottega {
namespace {

/// Empty when `wanted` is no branch name, or when it is empty and no branch is the usual one.
std::string BaseBranchOrNone(const git::Repository& repository, const std::string& wanted) {
  try {
    return git::KnownBase(repository, wanted);
  } catch (const git::NoBase&) {
    return {};
  }
}

/// Empty on a branch that has no commit yet.
std::string HeadOfCheckout(const git::Repository& repository) {
  // Told its git directory, it reads HEAD without a process.
  const fs::path git_dir = git::GitDirOf(repository.checkout()).value_or(repository.common_dir());
  return repository.git().In(repository.checkout(), git_dir).FindCommit("HEAD").value_or("");
}

Settings SettingsOnBranch(const git::Repository& repository, const std::string& branch,
                          const std::string& folder) {
  const git::Git& git = repository.git();
  const FilesOnDisk checkout(repository.checkout());
  if (branch.empty()) return LoadSettings(checkout, folder);
  std::optional<std::string> tip = git::LastFetched(git, branch);
  if (!tip) tip = git.FindCommit("refs/heads/" + branch);
  if (!tip) return LoadSettings(checkout, folder);

  const std::string head = HeadOfCheckout(repository);
  // What an unrelated branch has committed is no edit of the base's files.
  const std::string fork =
      head.empty() || head == tip ? head : git.MergeBase(*tip, head).value_or(head);
  const BaseFiles base(git, branch, *tip);
  const FilesInTree original(git, fork, "HEAD");
  const FilesInTree committed(git, head, "HEAD");
  // An untracked folder may be huge, and no worktree will have it.
  const auto counts = [&](const fs::path& path) {
    return path.has_filename() || !committed.NamesIn(path.parent_path()).empty();
  };
  Settings settings = LoadSettings(EditedFiles(base.files(), original, checkout, counts), folder);
  // Only bottega.json can turn the tests off, and an edit of a Makefile or the like cannot.
  GuessTestCommand(settings, base.files(), folder);
  return settings;
}

}  // namespace

BaseFiles::Unpushed BaseFiles::UnpushedOn(const git::Git& git, const std::string& branch) {
  const auto local = git.FindCommit("refs/heads/" + branch);
  const auto fetched = git::LastFetched(git, branch);
  if (!local || !fetched || local == fetched) return {};
  const auto fork = git.MergeBase(*local, *fetched);
  return fork && fork != local ? Unpushed{*fork, *local} : Unpushed{};
}

BaseFiles::BaseFiles(const git::Git& git, const std::string& branch, const std::string& commit)
    : unpushed_(UnpushedOn(git, branch)),
      base_(git, commit, branch),
      fork_(git, unpushed_.fork, branch),
      local_(git, unpushed_.tip, branch),
      merged_(base_, fork_, local_,
              [](const fs::path& path) { return path.filename() == kSettingsFile; }) {}

Settings SettingsForAgents(const git::Repository& repository, const std::string& base,
                           const std::string& folder) {
  const std::string branch = BaseBranchOrNone(repository, base);
  Settings settings = SettingsOnBranch(repository, branch, folder);
  if (!base.empty() || settings.base.empty() || settings.base == branch) return settings;
  Settings named =
      SettingsOnBranch(repository, BaseBranchOrNone(repository, settings.base), folder);
  named.base = settings.base;
  return named;
}

void FetchBaseIfInReach(const git::Repository& repository, const std::string& base) {
  const std::string branch = BaseBranchOrNone(repository, base);
  const std::string remote = git::BaseRemote(repository.git());
  if (!branch.empty() && git::HasRemote(repository.git(), remote))
    git::FetchBranch(repository, remote, branch);
}

}  // namespace bottega
