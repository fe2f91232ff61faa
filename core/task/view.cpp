#include "core/task/view.hpp"

namespace bottega::task {

View ViewOf(const State& state, const fs::path& task_dir) {
  View view;
  view.id = state.created.id;
  view.title = state.created.title;
  view.phase = state.phase();
  view.round = state.round();
  view.rounds = state.cap();
  view.stopped = state.stop();
  view.task_dir = task_dir;
  view.worktree = state.created.worktree;
  view.branch = state.created.branch;
  view.base = state.created.base;
  view.base_commit = state.base_commit;
  if (!state.next_role().empty()) view.next_role = state.next_role();
  view.roles = state.approval ? state.approval->roles : state.created.roles;
  if (state.approval) view.plan_sha256 = state.approval->plan_sha256;
  view.notes = state.notes;
  view.tests_waived = state.waiver;
  view.cost_usd = state.cost_usd;
  view.pull_request = state.pull;
  view.pushed = state.pull && state.pull->tree == state.tree;
  view.proved = state.position.finished == state.tree;
  view.is_queued = state.created.orders.is_later;
  view.after = state.created.orders.after;
  if (state.only_reviews()) view.reviews = state.created.orders.reviews;
  view.floors = state.EvidenceAbout(state.tree).proofs;
  view.runs = state.runs;
  view.next = state.next_move();
  return view;
}

}  // namespace bottega::task
