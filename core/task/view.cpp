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
  return view;
}

std::string NextVerb(Phase phase, const std::optional<engine::Stop>& stop) {
  if (stop && stop->reason == kPlanModified) return "approve";
  if (stop && phase == Phase::kPlanned) return "plan";
  switch (phase) {
    case Phase::kNew:
    case Phase::kPlanning:
    case Phase::kQuestions:
      return "plan";
    case Phase::kPlanned:
      return "approve";
    case Phase::kApproved:
    case Phase::kRunning:
      return "run";
    case Phase::kStopped:
      return "resume";
    case Phase::kDone:
      return "pr";
    case Phase::kRemoved:
      break;
  }
  return {};
}

}  // namespace bottega::task
