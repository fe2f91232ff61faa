// Keeps jobs from writing in the user's checkouts, their repository and other nodes' worktrees.
#pragma once

#include <mutex>

#include "core/git/repository.hpp"
#include "core/host/context.hpp"
#include "core/process/mounts.hpp"

namespace bottega {

/// Why the kernel does not let bottega make folders read-only here. Empty if it does.
std::string ObstacleToProtection(const fs::path& folder);

/// For all the jobs of one command. Several threads may use it at once.
class Protection {
 public:
  explicit Protection(const git::Repository& repository) : repository_(repository) {}

  /// As ObstacleToProtection, which is asked once, and warned of.
  std::string Obstacle(Reporter& reporter);

  /// For a job in `worktree`, which has a view, and which also needs to write in `writable`.
  std::vector<Mount> MountsFor(const fs::path& worktree, const Strings& writable);

  /// For a job that may be able to write there: saves the checkout's uncommitted work under
  /// refs/bottega/checkout/, unless that was done within the last minute.
  void SaveCheckout(EpochSeconds now);

 private:
  const git::Repository& repository_;
  std::mutex mutex_;
  std::optional<std::string> obstacle_;
  std::optional<std::vector<Mount>> ignored_folders_;
  std::optional<EpochSeconds> saved_at_;
};

}  // namespace bottega
