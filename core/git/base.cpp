#include "core/git/base.hpp"

#include <fmt/core.h>

#include "core/git/remote.hpp"
#include "core/system/amounts.hpp"
#include "core/system/hash.hpp"
#include "core/system/json_file.hpp"

namespace bottega::git {
namespace {

std::string CheckedName(const Repository& repository, const std::string& remote,
                        const std::string& wanted) {
  if (!IsBranchName(repository.git(), wanted)) {
    throw NoBase(Refused(fmt::format("\"{}\" is not a branch name", wanted),
                         "give --base a branch, or --from any commit"));
  }
  const bool names_remote = wanted.starts_with(remote + "/") && !repository.HasBranch(wanted);
  return names_remote ? wanted.substr(remote.size() + 1) : wanted;
}

/// The default branch that the remote last reported. origin/HEAD is the user's, and is left alone.
struct DefaultBranch {
  static constexpr int kVersion = 1;
  std::string remote;
  std::string branch;
  bool operator==(const DefaultBranch&) const = default;
};
BOOST_DESCRIBE_STRUCT(DefaultBranch, (), (remote, branch))

fs::path DefaultBranchFile(const Repository& repository) {
  return repository.private_dir() / "default-branch.json";
}

/// The tip of the local base branch, when it was last used instead of the remote's.
struct LocalBase {
  static constexpr int kVersion = 1;
  std::string tip;
};
BOOST_DESCRIBE_STRUCT(LocalBase, (), (tip))

fs::path LocalBaseFile(const Repository& repository, const std::string& base) {
  return repository.private_dir() / "local-bases" / (Sha256(base) + ".json");
}

/// The remote's default branch. Empty when the remote is out of reach, or names none.
std::string AskForDefault(const Repository& repository) {
  DefaultBranch named{BaseRemote(repository.git())};
  try {
    named.branch = DefaultBranchOf(repository.git(), named.remote);
  } catch (const Error&) {
    return {};
  }
  if (named != ReadStored<DefaultBranch>(DefaultBranchFile(repository))) {
    fs::create_directories(repository.private_dir());
    WriteStored(DefaultBranchFile(repository), named);
  }
  return named.branch;
}

}  // namespace

bool IsBranchName(const Git& git, const std::string& name) {
  if (name.starts_with('-') || name == "HEAD") return false;
  const bool is_plain =
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_/") == std::string::npos &&
      !Contains("/" + name + "/", "//");
  return is_plain || git.Ask({"check-ref-format", "refs/heads/" + name});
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
  const std::string named = wanted.empty() ? AskForDefault(repository) : "";
  return named.empty() ? KnownBase(repository, wanted) : named;
}

std::string KnownBase(const Repository& repository, const std::string& wanted) {
  const Git& git = repository.git();
  const std::string remote = BaseRemote(git);
  if (!wanted.empty()) return CheckedName(repository, remote, wanted);

  const auto heard = ReadStored<DefaultBranch>(DefaultBranchFile(repository));
  if (heard && heard->remote == remote && !heard->branch.empty()) return heard->branch;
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
  throw NoBase(Refused("cannot tell which branch to build on: HEAD is detached",
                       "name one with --base, or with \"base\" in bottega.json"));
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
      tip = LastFetched(git, base);
      excuse = fmt::format("cannot reach {} ({})", remote, fetched.problem);
      if (tip) reporter.Warning(fmt::format("{}; using {} as last fetched", excuse, base));
    }
  }
  if (!tip && !local) {
    throw NoBase(Refused(fmt::format("there is no branch {} here, and {}", base, excuse),
                         "name the base with --base, or with \"base\" in bottega.json"));
  }
  if (!tip) {
    reporter.Warning(fmt::format("{}; using the local {}", excuse, base));
    fs::create_directories(LocalBaseFile(repository, base).parent_path());
    WriteStored(LocalBaseFile(repository, base), LocalBase{*local});
    return *local;
  }
  return *tip;
}

bool MayBeUnpushed(const Repository& repository, const std::string& base,
                   const std::string& commit) {
  const Git& git = repository.git();
  const auto used = ReadStored<LocalBase>(LocalBaseFile(repository, base));
  return used && git.IsAncestor(commit, used->tip) && git.IsAncestor(commit, "refs/heads/" + base);
}

void WarnIfAhead(const Repository& repository, const std::string& base, const std::string& tip,
                 Reporter& reporter) {
  const Git& git = repository.git();
  const auto local = git.FindCommit("refs/heads/" + base);
  const int ahead = local ? git.CountAhead(*local, tip) : 0;
  if (ahead == 0) return;
  reporter.Warning(
      fmt::format("your {0} is {1} ahead of {2}/{0}, and those are left "
                  "out; push them first, or use: bottega new --from {0}",
                  base, Counted(ahead, "commit"), BaseRemote(git)));
}

std::string NewestBaseIn(const Git& git, const std::string& commit, const std::string& base,
                         const std::string& known) {
  const auto tip = LastFetched(git, base);
  const auto shared = tip ? git.MergeBase(commit, *tip) : std::nullopt;
  return shared && shared != known && git.IsAncestor(known, *shared) ? *shared : known;
}

}  // namespace bottega::git
