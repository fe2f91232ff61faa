// bottega runs the repository's own test command, and believes only its exit code.
#pragma once

#include "core/dispatch/shell.hpp"
#include "core/proof/floors.hpp"

namespace bottega::proof {

class Suite {
 public:
  explicit Suite(Trial trial) : trial_(std::move(trial)) {}

  /// `floor` is kTests or kQuickTests.
  Proof Check(const std::string& floor);
  /// kFreshTests, for the work, or for `commit` if that is given.
  Proof CheckFresh(const std::string& commit = {});

  /// The floor's command; the quick one is given `files`.
  ShellCommand CommandFor(const std::string& floor, Strings files) const;
  Proof RunOnce(const std::string& floor, const ShellCommand& command);
  /// Once, in a worktree of its own at `commit`, which holds `tree` if that is given.
  Proof RunElsewhere(const std::string& floor, const ShellCommand& command,
                     const std::string& commit, const std::string& tree = {});
  /// A command that could not start is the work's fault if `on_base` starts on the base just now,
  /// and otherwise the machine's. This makes a refusal of the first.
  Proof Blame(Proof proof, const ShellCommand& on_base);
  /// Of the last run.
  bool timed_out() const { return ending_.cause == EndCause::kTimedOut; }
  std::optional<int> exit_code() const {
    return timed_out() ? std::nullopt : std::optional(ending_.exit_code);
  }

 private:
  ShellCommand CommandOn(const std::string& floor, const std::string& changes) const;
  std::optional<ShellCommand> CommandOnBase(const std::string& floor) const;
  Proof RunIn(Workspace& workspace, const std::string& floor, ShellCommand command);
  /// Takes an earlier pass of `floor` on `tree`, or else runs, and once more after a failure.
  Proof Prove(const std::string& floor, const ShellCommand& command, const std::string& tree,
              const std::function<Proof()>& run);
  bool HoldsOnly(const std::string& tree) const;
  const std::string& BaseTree() const { return trial_.workspace.TreeOf(trial_.site.base.commit); }
  bool FailsOnBase(const std::string& floor);
  fs::path NewLog(const std::string& floor) const;

  Trial trial_;
  Ending ending_;
};

/// Where a command is tried on other code than the work in `worktree`.
fs::path BaseWorktreeOf(const fs::path& worktree);

}  // namespace bottega::proof
