// The test floor: bottega runs the repository's own command, and believes only its exit code.
#pragma once

#include <functional>

#include "core/config/settings.hpp"
#include "core/dispatch/shell.hpp"
#include "core/engine/history.hpp"

namespace bottega::floors {

inline constexpr const char* kTests = "tests";
inline constexpr const char* kQuickTests = "quick-tests";
/// A failing command tried on the base. It informs, and decides nothing.
inline constexpr const char* kBaseTests = "base-tests";

class TestFloor {
 public:
  struct Inputs {
    const Site& site;
    Workspace& workspace;
    const Settings& settings;
    std::string base_commit;
    std::string refs;  ///< Where snapshots go.
    fs::path log_dir;
    const std::vector<engine::FloorChecked>& history;
    std::function<void(const engine::FloorChecked&)> record;  ///< Takes the try on the base.
  };

  explicit TestFloor(Inputs inputs) : in_(std::move(inputs)) {}

  /// `floor` is kTests or kQuickTests.
  engine::FloorChecked Check(const std::string& floor);

 private:
  ShellCommand CommandFor(const std::string& floor, const std::string& changes) const;
  engine::FloorChecked RunOnce(const std::string& floor, Workspace& workspace,
                               ShellCommand command);
  bool FailsOnBase(const std::string& floor);
  engine::FloorChecked RunOnBase(const ShellCommand& command);
  fs::path NewLog(const std::string& floor) const;

  Inputs in_;
};

/// Where a failing command is tried on the base of the work in `worktree`.
fs::path BaseWorktreeOf(const fs::path& worktree);

}  // namespace bottega::floors
