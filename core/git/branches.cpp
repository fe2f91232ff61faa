#include "core/git/branches.hpp"

#include <fmt/core.h>

#include "core/git/base.hpp"
#include "core/git/refs.hpp"
#include "core/git/remote.hpp"

namespace bottega::git {
namespace {

/// What follows `prefix` in each line that holds it.
BranchNames NamesAfter(const std::string& prefix, const Strings& lines) {
  BranchNames names;
  for (const std::string& line : lines) {
    const std::size_t start = line.find(prefix);
    if (start != std::string::npos) names.insert(line.substr(start + prefix.size()));
  }
  return names;
}

}  // namespace

BranchNames LocalBranches(const Repository& repository) {
  return NamesAfter("refs/heads/", RefsUnder(repository.git(), "refs/heads/"));
}

BranchNames RemoteBranches(const Repository& repository, const std::string& remote) {
  const Git& git = repository.git();
  if (!HasRemote(git, remote)) return {};
  const Completed listed = git.Attempt({"ls-remote", "--heads", "--", remote},
                                       {.remote = remote, .interruptible = true});
  if (listed.ok()) return NamesAfter("refs/heads/", Split(listed.out, '\n'));
  const std::string tracking = "refs/remotes/" + remote + "/";
  return NamesAfter(tracking, RefsUnder(git, tracking));
}

BranchNames AllBranches(const Repository& repository) {
  BranchNames names = RemoteBranches(repository, PushRemote(repository.git()));
  names.merge(LocalBranches(repository));
  return names;
}

std::string Fitted(std::string name, const BranchNames& taken) {
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (name[at] == '/' && taken.contains(name.substr(0, at))) name[at] = '-';
  }
  return name;
}

bool IsTaken(const std::string& name, const BranchNames& taken) {
  const auto below = taken.lower_bound(name + "/");
  return taken.contains(name) || (below != taken.end() && below->starts_with(name + "/"));
}

std::string FreeName(const std::string& wanted, const BranchNames& taken,
                     const std::function<bool(const std::string&)>& is_own) {
  const std::string stem = Fitted(wanted, taken);
  std::string name = stem;
  for (int n = 2; IsTaken(name, taken) && !(is_own && is_own(name)); ++n)
    name = fmt::format("{}-{}", stem, n);
  return name;
}

void RequireBranchName(const Git& git, const std::string& name) {
  if (IsBranchName(git, name)) return;
  throw Refused(fmt::format("\"{}\" is not a branch name", name),
                "correct \"branch_prefix\" in bottega.json");
}

void DeleteBranch(const Repository& repository, const std::string& branch) {
  if (!repository.HasBranch(branch)) return;
  const FileLock lock = repository.LockSharedFiles();
  repository.git().Run({"branch", "--quiet", "-D", branch}, WithoutHooks());
}

}  // namespace bottega::git
