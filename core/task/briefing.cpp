#include "core/task/briefing.hpp"

#include <fmt/core.h>

#include "core/floors/tests.hpp"

namespace bottega::task {
namespace {

Duty DutyOf(const std::string& name) {
  if (name == role::kPlanner) return Duty::kReads;
  if (name == role::kJudge) return Duty::kSignals;
  return name == role::kReviewer ? Duty::kRunsCommands : Duty::kEdits;
}

std::string EvidenceOf(const State& state, const Settings& settings, const std::string& tree) {
  std::string evidence;
  if (state.waiver) {
    evidence = fmt::format("The user waived the tests: {}\n\n", *state.waiver);
  } else if (settings.test_cmd.empty() && settings.quick_test_cmd.empty()) {
    evidence = "The repository sets no test command, so bottega runs no tests itself.\n\n";
  }
  for (const engine::FloorChecked& checked : state.ChecksOf(tree)) {
    if (checked.floor == floors::kBaseTests) continue;
    evidence += EvidenceText("On the work as it stands: " + checked.detail, checked.log);
  }
  return evidence;
}

std::string ContextFor(Session& session, const Turn& turn) {
  const State& state = session.state();
  std::string context = NotesSection(state) + Section("About this run", turn.remark);
  if (turn.role == role::kPlanner) return context;
  Workspace& workspace = session.workspace();
  return context + WorkSections(state, workspace) +
         Section("What bottega checked itself",
                 EvidenceOf(state, session.settings(), workspace.Current().tree));
}

}  // namespace

sdk::Permissions PermissionsOf(const std::string& name, const Paths& paths,
                               const fs::path& run_dir) {
  return PermissionsFor(DutyOf(name), paths, run_dir);
}

Assignment AssignmentFor(Session& session, const Turn& turn, const fs::path& run_dir) {
  const State& state = session.state();
  const Document document = session.store().ReadDocument();
  const Briefing briefing{.role = turn.role,
                          .prompt = turn.role,
                          .duty = DutyOf(turn.role),
                          .signals = turn.signals,
                          .id = session.id(),
                          .title = state.task.title,
                          .task = document.text(),
                          .context = ContextFor(session, turn),
                          .base = state.task.base,
                          .base_commit = state.base_commit,
                          .round = state.round(),
                          .rounds = state.cap()};
  Assignment assignment = AssignmentOf(briefing, session.context().paths, session.settings(),
                                       session.workspace(), run_dir);
  assignment.spent_usd = state.cost_usd;
  assignment.variables = {{"BOTTEGA_TASK_DIR", session.store().directory()}};
  for (const Item& item : document.Items()) assignment.items.push_back(item.id);
  return assignment;
}

}  // namespace bottega::task
