// Finds the commits that a force-push took off a branch, and that other work still holds.
#pragma once

#include "core/git/repository.hpp"

namespace bottega::git {

/// The whole ids that follow `prefix` at the start of a line of `text`.
Strings IdsAfter(std::string_view prefix, std::string_view text);

/// The tips of a remote-tracking ref that jobs fetched into their views. This clone's reflog lacks
/// them.
class FetchedByJobs {
 public:
  FetchedByJobs(const Repository& repository, const std::string& tracking);

  void Add(const Strings& tips) const;
  Strings All() const;
  /// Those from before this clone's last fetch. Any other may just be newer than the clone's tip.
  Strings Past() const;
  void MarkPast(const Strings& tips) const;

 private:
  fs::path all_;
  fs::path past_;
};

/// The commits at which `head` forks from the history that a branch has lost, newest first. The
/// branch is at `tip` now, and once held each of `former`. Empty when the branch only moved on.
Strings RemovedForks(const Git& git, const Strings& former, const std::string& tip,
                     const std::string& head);

/// A branch of a remote, as it was just fetched.
struct RemoteBranch {
  std::string remote;
  std::string name;
  std::string tip;
};

/// RemovedForks, for `recorded` and every tip at which this clone or its jobs have seen `branch`.
Strings LostForks(const Repository& repository, const RemoteBranch& branch, Strings recorded,
                  const std::string& head);

}  // namespace bottega::git
