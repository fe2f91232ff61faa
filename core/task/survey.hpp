// One look at a repository's tasks and their pull requests, for `run --all`. It takes no lock.
#pragma once

#include "core/forge/forge.hpp"
#include "core/task/task.hpp"

namespace bottega::task {

/// What a task's pull request asks for, if anything.
enum class Upkeep { kNone, kFeedback, kConflict };

struct BacklogItem {
  fs::path directory;
  bool can_move = false;
  Upkeep upkeep = Upkeep::kNone;
  bool awaits_merge = false;     ///< The task's pull request is open.
  bool will_add_a_pull = false;  ///< The task will open a pull request when it is done.
  std::string obstacle;          ///< Why the task is held back, if it is.
};

class Survey {
 public:
  /// Under --watch, the survey also reads the feedback and conflicts of open pull requests.
  explicit Survey(Session& session) : session_(session) {}

  /// Oldest first. A task that cannot be read is reported once, and hides no other.
  std::vector<BacklogItem> Look();

 private:
  BacklogItem LookAt(const fs::path& directory);
  /// Why `--after` holds the task. Empty if it does not.
  std::string HoldOn(const State& state, const fs::path& directory);
  std::optional<sdk::Pull> PullOf(const State& state);
  Upkeep UpkeepFor(const State& state, const sdk::Pull& pull);
  const Forge& forge();

  Session& session_;

  std::optional<Forge> forge_;
  std::set<std::string> merged_;  ///< Merged tasks, which are not read again.
  std::set<std::string> warnings_;
};

}  // namespace bottega::task
