// What all the jobs of one command may write, beside the folders that are each job's own.
#pragma once

#include <mutex>

#include "core/dispatch/checkout_guard.hpp"
#include "core/host/context.hpp"
#include "core/process/keeper.hpp"

namespace bottega {

/// Runs a job that does nothing, to learn what would enforce its path rules on this machine.
Ending TryConfinement();

struct SharedRules {
  PathRules temporary;  ///< Apart from the others, since a sandbox brings its own.
  PathRules others;
  PathRules listed;   ///< Among the others: what `writable` lists.
  PathRules emptied;  ///< Among the others: caches for which a sandbox is to give an empty folder.
};

/// Several threads may use it at once.
class Protection {
 public:
  explicit Protection(const git::Repository& repository)
      : repository_(repository), checkout_guard_(repository) {}

  /// Why this machine enforces no path rules, which it warns of once. Empty if it enforces them.
  std::string Obstacle(Reporter& reporter);

  /// Opens the caches of tools and what `writable` in config.json lists, and closes the user's
  /// home, bottega's files, the checkouts and all worktrees. `variables` are those of the job's
  /// profile.
  SharedRules RulesFor(const Paths& paths, const Environment& variables);

  /// For a command that runs a stranger's code, before its first job. That code gets caches of its
  /// own and nothing of `writable`, since the user's next build would run what it planted there.
  void ShareNothing() { shares_ = false; }

  CheckoutGuard& checkout_guard() { return checkout_guard_; }

 private:
  /// Those that stay the same throughout a command.
  const SharedRules& LastingRulesFor(const Paths& paths, const Environment& variables);

  const git::Repository& repository_;
  CheckoutGuard checkout_guard_;
  bool shares_ = true;
  std::mutex mutex_;
  std::optional<std::string> obstacle_;
  std::map<Environment, SharedRules> lasting_;
};

}  // namespace bottega
