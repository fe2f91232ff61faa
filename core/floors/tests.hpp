// The test floor: bottega runs the repository's own command, and believes only its exit code.
#pragma once

#include <functional>

#include "core/config/settings.hpp"
#include "core/dispatch/shell.hpp"
#include "core/engine/history.hpp"

namespace bottega::floors {

inline constexpr const char* kTests = "tests";
inline constexpr const char* kQuickTests = "quick-tests";
/// The suite on a tree alone, without the ignored files and leftovers that a worktree gathers.
inline constexpr const char* kFreshTests = "fresh-tests";
/// A failing command tried on the base. It informs, and decides nothing.
inline constexpr const char* kBaseTests = "base-tests";

class TestFloor {
 public:
  struct Inputs {
    Site site;
    Workspace& workspace;
    const Settings& settings;
    std::string base_commit;
    std::string refs;  ///< Where snapshots go.
    fs::path log_dir;
    const std::vector<engine::FloorChecked>& history;
    /// Takes the try on the base. Without it, none is made.
    std::function<void(const engine::FloorChecked&)> record;
  };

  explicit TestFloor(Inputs inputs) : in_(std::move(inputs)) {}

  /// `floor` is kTests or kQuickTests.
  engine::FloorChecked Check(const std::string& floor);
  /// kFreshTests, for `tree` on top of `commit`.
  engine::FloorChecked CheckFresh(const std::string& commit, const std::string& tree);

  /// The floor's command; the quick one is given `files`.
  ShellCommand CommandFor(const std::string& floor, Strings files) const;
  engine::FloorChecked RunOnce(const std::string& floor, const ShellCommand& command);
  /// Once, in a worktree of its own at `commit`, which holds `tree` if that is given.
  engine::FloorChecked RunElsewhere(const std::string& floor, const ShellCommand& command,
                                    const std::string& commit, const std::string& tree = {});
  /// Of the last run.
  bool timed_out() const { return ending_.cause == EndCause::kTimedOut; }
  std::optional<int> exit_code() const {
    return timed_out() ? std::nullopt : std::optional(ending_.exit_code);
  }

 private:
  Strings ChangedFiles(const std::string& floor, const std::string& changes) const;
  engine::FloorChecked RunIn(Workspace& workspace, const std::string& floor, ShellCommand command);
  /// Takes an earlier pass of `floor` on `tree`, or else runs, and once more after a failure.
  engine::FloorChecked Prove(const std::string& floor, const ShellCommand& command,
                             const std::string& tree,
                             const std::function<engine::FloorChecked()>& run);
  bool HoldsOnly(const std::string& tree) const;
  bool FailsOnBase(const std::string& floor);
  fs::path NewLog(const std::string& floor) const;

  Inputs in_;
  Ending ending_;
};

/// Where a command is tried on other code than the work in `worktree`.
fs::path BaseWorktreeOf(const fs::path& worktree);

}  // namespace bottega::floors
