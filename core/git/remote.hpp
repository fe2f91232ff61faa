#pragma once

#include <optional>
#include <string>

#include "core/git/repository.hpp"

namespace bottega::git {

/// "origin", unless the user set bottega.baseRemote or bottega.pushRemote for a fork.
std::string BaseRemote(const Git& git);
std::string PushRemote(const Git& git);

bool HasRemote(const Git& git, const std::string& remote);

struct Url {
  std::string text;  ///< Without credentials.
  std::string host;  ///< In lowercase. Empty for a path.
  std::string path;  ///< On a host: without the slashes around it and without ".git".
  bool over_ssh = false;
};
Url ParseUrl(const std::string& text);

/// The remote's URL as it is configured, then as insteadOf rewrites it. Refuses a missing remote.
std::vector<Url> UrlsOf(const Git& git, const std::string& remote);

/// The host that the user's SSH configuration means by `alias`.
std::string ResolveSshAlias(const std::string& alias);

struct Fetched {
  std::optional<std::string> commit;  ///< Nothing when the remote lacks the branch or is away.
  std::string problem;                ///< Why the remote is out of reach.
};
Fetched FetchBranch(const Repository& repository, const std::string& remote,
                    const std::string& branch);

/// A branch of the base's remote, without the network.
std::optional<std::string> LastFetched(const Git& git, const std::string& branch);
/// The ref in which this clone keeps what it last fetched of the branch.
std::string TrackingRef(const std::string& remote, const std::string& branch);

/// FetchBranch where the work cannot go on without it: throws when the remote is away.
std::optional<std::string> TipOnRemote(const Repository& repository, const std::string& remote,
                                       const std::string& branch);
/// The same for a branch that must be there. `hint` says what to do when it is not.
std::string RequireOnRemote(const Repository& repository, const std::string& remote,
                            const std::string& branch,
                            const std::string& hint = "push it again, then run the command again");
/// Fetches a ref that is no branch, and keeps it under no name. False if the remote lacks it.
bool FetchRef(const Git& git, const std::string& remote, const std::string& ref);

bool IsReachable(const Git& git, const std::string& remote);
/// The branch that the remote's HEAD names now. Empty if it names none.
std::string DefaultBranchOf(const Git& git, const std::string& remote);

/// Pushes through the user's hooks. With a `lease`, it replaces the branch if that is still at that
/// commit. Without one, it never forces. False when the branch is not as that demands.
bool Push(const Git& git, const std::string& remote, const std::string& commit,
          const std::string& branch, const std::string& lease);
/// What `push -u` does, but without holding the lock through a slow hook.
void SetUpstream(const Repository& repository, const std::string& remote,
                 const std::string& branch);
/// Only if it is still at `commit`. Says whether it did.
bool DeleteRemoteBranch(const Git& git, const std::string& remote, const std::string& branch,
                        const std::string& commit);

/// Makes `git push` to any configured remote fail in `environment`, however it is spelled.
void BlockPushes(const Git& git, Environment& environment);

}  // namespace bottega::git
