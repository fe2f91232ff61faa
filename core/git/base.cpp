#include "core/git/base.hpp"

#include <fmt/core.h>

#include "core/git/remote.hpp"

namespace bottega::git {
namespace {

std::string CheckedName(const Repository& repository, const std::string& remote,
                        const std::string& wanted) {
  if (!IsBranchName(repository.git(), wanted)) {
    throw Refused(fmt::format("\"{}\" is not a branch name", wanted),
                  "give --base a branch, or --from any commit");
  }
  const bool names_remote = wanted.starts_with(remote + "/") && !repository.HasBranch(wanted);
  return names_remote ? wanted.substr(remote.size() + 1) : wanted;
}

}  // namespace

bool IsBranchName(const Git& git, const std::string& name) {
  return !name.starts_with('-') && name != "HEAD" &&
         git.Ask({"check-ref-format", "refs/heads/" + name});
}

Strings Trunks(const Repository& repository, Strings named) {
  const Git& git = repository.git();
  named.insert(named.end(), {DefaultBranchOf(git, BaseRemote(git)), "main", "master"});
  std::erase(named, "");
  return named;
}

bool IsTrunk(const Strings& trunks, std::string_view branch) {
  for (const std::string_view prefix : {"refs/", "heads/"}) {
    if (branch.starts_with(prefix)) branch.remove_prefix(prefix.size());
  }
  return Has(trunks, branch);
}

std::string ChooseBase(const Repository& repository, const std::string& wanted) {
  const Git& git = repository.git();
  const std::string remote = BaseRemote(git);
  if (!wanted.empty()) return CheckedName(repository, remote, wanted);

  const std::string tracking = "refs/remotes/" + remote + "/";
  const auto head = git.Ask({"symbolic-ref", "--quiet", tracking + "HEAD"});
  if (head && head->starts_with(tracking) && git.FindCommit(*head)) {
    return head->substr(tracking.size());
  }
  for (const char* usual : {"main", "master"}) {
    if (git.FindCommit(tracking + usual) || repository.HasBranch(usual)) return usual;
  }
  const std::string current = git.Run({"branch", "--show-current"});
  if (!current.empty()) return current;
  throw Refused("cannot tell which branch to build on: HEAD is detached",
                "name one with --base, or with \"base\" in bottega.json");
}

std::string FreshTipOf(const Repository& repository, const std::string& base, Reporter& reporter) {
  const Git& git = repository.git();
  const std::string remote = BaseRemote(git);
  const auto local = git.FindCommit("refs/heads/" + base);
  std::optional<std::string> tip;
  std::string excuse = fmt::format("there is no remote named {}", remote);
  if (HasRemote(git, remote)) {
    const Fetched fetched = FetchBranch(repository, remote, base);
    tip = fetched.commit;
    excuse = fmt::format("{} has no branch {}", remote, base);
    if (!fetched.problem.empty()) {
      tip = git.FindCommit(fmt::format("refs/remotes/{}/{}", remote, base));
      excuse = fmt::format("cannot reach {} ({})", remote, fetched.problem);
      if (tip) reporter.Warning(fmt::format("{}; using {} as last fetched", excuse, base));
    }
  }
  if (!tip && !local) {
    throw Refused(fmt::format("there is no branch {} here, and {}", base, excuse),
                  "name the base with --base, or with \"base\" in bottega.json");
  }
  if (!tip) {
    reporter.Warning(fmt::format("{}; using the local {}", excuse, base));
    return *local;
  }
  if (const int ahead = local ? git.CountAhead(*local, *tip) : 0; ahead > 0) {
    reporter.Warning(
        fmt::format("your {0} is {1} commit(s) ahead of {2}/{0}, and those are left "
                    "out; push them first, or use: bottega new --from {0}",
                    base, ahead, remote));
  }
  return *tip;
}

std::string NewestBaseIn(const Git& git, const std::string& commit, const std::string& base,
                         const std::string& known) {
  const auto shared =
      git.Ask({"merge-base", commit, fmt::format("refs/remotes/{}/{}", BaseRemote(git), base)});
  return shared && shared != known && git.IsAncestor(known, *shared) ? *shared : known;
}

}  // namespace bottega::git
