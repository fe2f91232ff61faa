#include "core/task/view.hpp"

namespace bottega::task {

View ViewOf(const State& state, const fs::path& task_dir) {
  View view;
  view.id = state.task.id;
  view.title = state.task.title;
  view.phase = state.phase();
  view.round = state.round();
  view.rounds = state.cap();
  view.stopped = state.stop();
  view.task_dir = task_dir;
  view.worktree = state.task.worktree;
  view.branch = state.task.branch;
  view.base = state.task.base;
  view.base_commit = state.base_commit;
  if (!state.next_role().empty()) view.next_role = state.next_role();
  view.roles = state.approval ? state.approval->roles : state.task.roles;
  if (state.approval) view.plan_sha256 = state.approval->plan_sha256;
  view.notes = state.notes;
  view.tests_waived = state.waiver;
  view.cost_usd = state.cost_usd;
  view.pull_request = state.pull;
  view.pushed = state.pull && state.pull->tree == state.tree;
  view.proved = state.position.finished == state.tree;
  view.floors = state.ChecksOf(state.tree);
  view.runs = state.runs;
  return view;
}

}  // namespace bottega::task
