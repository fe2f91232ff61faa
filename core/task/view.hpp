// A task as `show --json` prints it and state.json stores it. Scripts rely on these keys.
#pragma once

#include "core/task/state.hpp"

namespace bottega::task {

struct Summary {
  std::string id;
  std::string title;
  Phase phase = Phase::kNew;
  int round = 0;
  int rounds = 0;
  std::optional<engine::Stop> stopped;
  std::optional<std::string> next_role;
  std::optional<double> cost_usd;
  std::optional<Proposed> pull_request;
  bool pushed = false;     ///< The pull request holds the work as bottega last saw it.
  bool proved = false;     ///< The work has not changed since the task finished.
  bool is_queued = false;  ///< The task came from `go --later`.
  Strings after;
  std::optional<std::string> reviews;  ///< The branch, while the task is only a review of it.
  std::optional<Move> next;            ///< Absent only in an older release's state.json.
};
BOOST_DESCRIBE_STRUCT(Summary, (),
                      (id, title, phase, round, rounds, stopped, next_role, cost_usd, pull_request,
                       pushed, proved, is_queued, after, reviews, next))

struct View : Summary {
  fs::path task_dir;
  fs::path worktree;
  std::string branch;
  std::string base;
  std::string base_commit;
  Bindings roles;
  std::optional<std::string> plan_sha256;
  Strings notes;
  std::optional<std::string> tests_waived;
  std::vector<engine::Proof> floors;  ///< Results for the work as bottega last saw it.
  std::vector<Dispatched> runs;
};
BOOST_DESCRIBE_STRUCT(View, (Summary),
                      (task_dir, worktree, branch, base, base_commit, roles, plan_sha256, notes,
                       tests_waived, floors, runs))

View ViewOf(const State& state, const fs::path& task_dir);

}  // namespace bottega::task
