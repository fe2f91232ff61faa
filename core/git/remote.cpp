#include "core/git/remote.hpp"

#include <fmt/core.h>

#include "core/git/locks.hpp"
#include "core/git/removed.hpp"
#include "core/system/hash.hpp"

namespace bottega::git {
namespace {

constexpr auto kNone = std::string::npos;

std::string RepositoryPath(std::string_view path) {
  while (path.starts_with('/')) path.remove_prefix(1);
  while (path.ends_with('/')) path.remove_suffix(1);
  if (path.ends_with(".git")) path.remove_suffix(4);
  return std::string(path);
}

Strings FetchArguments(const std::string& remote, const std::string& refspec) {
  return {"fetch",
          "--quiet",
          "--no-tags",
          "--no-write-fetch-head",
          "--no-recurse-submodules",
          "--no-auto-gc",
          "--",
          remote,
          refspec};
}

}  // namespace

std::string BaseRemote(const Git& git) {
  return git.ConfigValue("bottega.baseRemote").value_or("origin");
}

std::string PushRemote(const Git& git) {
  return git.ConfigValue("bottega.pushRemote").value_or("origin");
}

bool HasRemote(const Git& git, const std::string& remote) {
  return git.ConfigValue("remote." + remote + ".url").has_value();
}

Url ParseUrl(const std::string& text) {
  Url url{.text = WithoutCredentials(text), .path = text};
  const std::size_t scheme = text.find("://");
  const std::size_t start = scheme == kNone ? 0 : scheme + 3;
  const std::size_t end = std::min(text.find(scheme == kNone ? ':' : '/', start), text.size());
  const bool is_path = scheme == kNone && (end == text.size() || text.find('/') < end);
  if (is_path || text.starts_with("file://")) return url;

  const std::string authority = text.substr(start, end - start);
  url.over_ssh = scheme == kNone || Contains(text.substr(0, scheme), "ssh");
  url.host = Lowercase(authority.substr(authority.rfind('@') + 1));
  if (url.over_ssh) url.host = url.host.substr(0, url.host.find(':'));
  url.path = RepositoryPath(text.substr(std::min(end + 1, text.size())));
  return url;
}

std::vector<Url> UrlsOf(const Git& git, const std::string& remote) {
  const auto configured = git.AskSettings({"config", "--get-all", "remote." + remote + ".url"});
  if (!configured || configured->empty()) {
    throw Refused(fmt::format("this repository has no remote named {}", remote),
                  fmt::format("git remote add {} <url>", ShellQuoted(remote)));
  }
  return {ParseUrl(Split(*configured, '\n').front()),
          ParseUrl(git.Run({"remote", "get-url", "--", remote}))};
}

std::string ResolveSshAlias(const std::string& alias) {
  if (!FindProgram("ssh", CurrentEnvironment())) return alias;
  const Completed settings =
      RunCommand({.argv = {"ssh", "-G", "--", alias}, .timeout_seconds = 10});
  constexpr std::string_view kKey = "hostname ";
  for (const std::string& line : Split(settings.out, '\n')) {
    if (line.starts_with(kKey)) return Lowercase(line.substr(kKey.size()));
  }
  return alias;
}

Fetched FetchBranch(const Repository& repository, const std::string& remote,
                    const std::string& branch) {
  const std::string tracking = TrackingRef(remote, branch);
  // One lock per branch: of two concurrent fetches, the slower could set an older tip.
  const PatientLock lock(repository.private_dir() / "fetches" / Sha256(tracking), 0);
  const FetchedByJobs by_jobs(repository, tracking);
  const Strings earlier = by_jobs.All();
  const Completed fetch = AttemptBesideOthers([&] {
    return repository.git().Attempt(
        FetchArguments(remote, fmt::format("+refs/heads/{}:{}", branch, tracking)),
        {.settings = {{"core.logAllRefUpdates", "true"}},  // LostForks reads the reflog.
         .remote = remote,
         .interruptible = true});
  });
  if (fetch.ok()) by_jobs.MarkPast(earlier);
  if (fetch.ok()) return {.commit = repository.git().FindCommit(tracking)};
  if (Contains(fetch.err, "couldn't find remote ref")) return {};
  return {.problem = Split(ComplaintOf(fetch), '\n').front()};
}

std::optional<std::string> LastFetched(const Git& git, const std::string& branch) {
  return git.FindCommit(TrackingRef(BaseRemote(git), branch));
}

std::string TrackingRef(const std::string& remote, const std::string& branch) {
  return fmt::format("refs/remotes/{}/{}", remote, branch);
}

std::optional<std::string> TipOnRemote(const Repository& repository, const std::string& remote,
                                       const std::string& branch) {
  const Fetched fetched = FetchBranch(repository, remote, branch);
  if (fetched.problem.empty()) return fetched.commit;
  throw Failed(fmt::format("cannot reach {}: {}", remote, fetched.problem),
               "run the command again when it is back");
}

std::string RequireOnRemote(const Repository& repository, const std::string& remote,
                            const std::string& branch, const std::string& hint) {
  if (auto tip = TipOnRemote(repository, remote, branch)) return *tip;
  throw Error(ErrorKind::kStopped, fmt::format("{} no longer has the branch {}", remote, branch),
              hint);
}

bool FetchRef(const Git& git, const std::string& remote, const std::string& ref) {
  return git.Attempt(FetchArguments(remote, ref), {.remote = remote, .interruptible = true}).ok();
}

bool IsReachable(const Git& git, const std::string& remote) {
  return git.Attempt({"ls-remote", "--", remote, "HEAD"}, {.remote = remote, .interruptible = true})
      .ok();
}

std::string DefaultBranchOf(const Git& git, const std::string& remote) {
  constexpr std::string_view kPrefix = "ref: refs/heads/";
  const std::string listing = git.Run({"ls-remote", "--symref", "--", remote, "HEAD"},
                                      {.remote = remote, .interruptible = true});
  if (!listing.starts_with(kPrefix)) return {};
  return listing.substr(kPrefix.size(), listing.find('\t') - kPrefix.size());
}

bool Push(const Git& git, const std::string& remote, const std::string& commit,
          const std::string& branch, const std::string& lease) {
  const std::string ref = "refs/heads/" + branch;
  Strings args{"push", "--quiet", "--porcelain", "--no-follow-tags"};
  if (!lease.empty()) args.push_back(fmt::format("--force-with-lease={}:{}", ref, lease));
  args.insert(args.end(), {"--", remote, commit + ":" + ref});
  const Completed push = git.Attempt(args, {.remote = remote, .interruptible = true});
  if (push.ok() || Contains(push.out, "\t[rejected]")) return push.ok();
  throw Failed("git push failed: " + ComplaintOf(push), "fix that, then run the command again");
}

bool DeleteRemoteBranch(const Git& git, const std::string& remote, const std::string& branch,
                        const std::string& commit) {
  const std::string ref = "refs/heads/" + branch;
  const Strings args{"push", "--quiet", fmt::format("--force-with-lease={}:{}", ref, commit),
                     "--",   remote,    ":" + ref};
  return git.Attempt(args, {.remote = remote, .interruptible = true}).ok();
}

void SetUpstream(const Repository& repository, const std::string& remote,
                 const std::string& branch) {
  const FileLock lock = repository.LockSharedFiles();
  repository.git().Run({"config", "branch." + branch + ".remote", remote});
  repository.git().Run({"config", "branch." + branch + ".merge", "refs/heads/" + branch});
}

void BlockPushes(const Git& git, Environment& environment) {
  const std::string nowhere = "bottega-agents-may-not-push://";
  const auto listing =
      git.AskSettings({"config", "--null", "--get-regexp",
                       R"(^(remote|submodule)\..*\.(url|pushurl)$|\.pushinsteadof$)"});
  Strings rewritten;
  std::vector<std::pair<std::string, std::string>> urls;
  for (const std::string& entry : Split(listing.value_or(""), '\0')) {
    const std::size_t end = entry.find('\n');
    if (end == kNone || end + 1 == entry.size()) continue;
    if (entry.starts_with("url.")) {
      rewritten.push_back(entry.substr(end + 1));
    } else {
      urls.emplace_back(entry.substr(0, end), entry.substr(end + 1));
    }
  }

  const auto add = [&](const std::string& key, const std::string& value) {
    AddSetting(environment, key, value);
  };
  for (const auto& [key, url] : urls) {
    // Git does not apply pushInsteadOf to a pushurl, and prefers the user's own rule on a tie.
    add("url." + nowhere + (key.ends_with(".pushurl") ? ".insteadOf" : ".pushInsteadOf"), url);
    if (Has(rewritten, url)) add(key.substr(0, key.rfind('.')) + ".pushurl", nowhere);
  }
}

}  // namespace bottega::git
