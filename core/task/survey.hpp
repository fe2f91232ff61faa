// One look at a repository's tasks and their pull requests, for `run --all`. It takes no lock.
#pragma once

#include "core/forge/forge.hpp"
#include "core/task/errand.hpp"

namespace bottega::task {

struct Prospect {
  fs::path directory;
  bool can_move = false;
  Upkeep upkeep = Upkeep::kNone;
  bool awaits_merge = false;     ///< Its pull request is open.
  bool will_add_a_pull = false;  ///< Once it is done.
  std::string obstacle;          ///< Why it is held, if it is.
};

class Survey {
 public:
  /// With `looks_for_upkeep`, it also reads what open pull requests ask for.
  Survey(Run& run, bool looks_for_upkeep) : run_(run), looks_for_upkeep_(looks_for_upkeep) {}

  /// Oldest first. A task that cannot be read is reported once, and hides no other.
  std::vector<Prospect> Look();

 private:
  Prospect LookAt(const fs::path& directory);
  /// Why `--after` holds the task. Empty if it does not.
  std::string HoldOn(const State& state, const fs::path& directory);
  /// Nothing when the task has no pull request.
  std::optional<sdk::Pull> PullOf(const State& state);
  Upkeep UpkeepFor(const State& state, const sdk::Pull& pull);
  const Forge& forge();

  Run& run_;
  bool looks_for_upkeep_;
  std::optional<Forge> forge_;
  std::set<std::string> merged_;  ///< Those need no further look.
  std::set<std::string> warnings_;
};

}  // namespace bottega::task
