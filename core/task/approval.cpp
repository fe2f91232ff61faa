#include "core/task/approval.hpp"

#include <fmt/core.h>

#include "core/dispatch/launcher.hpp"
#include "core/system/hash.hpp"
#include "core/task/briefing.hpp"
#include "core/task/plan.hpp"

namespace bottega::task {
namespace {

constexpr std::size_t kLongestDiff = 20000;

fs::path ApprovedPlanFile(const Folder& folder, const std::string& sha256) {
  return folder.directory() / "plans" / (sha256.substr(0, 12) + ".md");
}

void RequireApprovable(Task& task, const Document& document) {
  const State& state = task.state();
  // A finished task is approved again only to accept an edit.
  if (state.phase() != Phase::kDone || IsPlanIntact(state, document)) {
    task.RequirePhase("approve", {Phase::kNew, Phase::kQuestions, Phase::kPlanned, Phase::kApproved,
                                  Phase::kStopped});
  }

  const Strings problems = ProblemsWithPlan(document, !state.has_implementer_run());
  if (problems.empty()) return;
  const std::string verb =
      state.phase() == Phase::kNew || state.phase() == Phase::kQuestions ? "plan" : "approve";
  throw Refused(
      "the plan cannot be approved: " + Join(problems, "; "),
      fmt::format("edit {}, then: {}", task.folder().document_file().string(), task.Command(verb)));
}

}  // namespace

ApprovalReport Approve(Task& task, std::optional<int> rounds) {
  task.Settle();
  Folder& folder = task.folder();
  Document document = folder.ReadDocument();
  RequireApprovable(task, document);

  const Orders& orders = task.state().created.orders;
  Approved approved{
      .roles = BindingsWith(task.session().config(), task.state().created.roles),
      .rounds = rounds.value_or(orders.rounds.value_or(task.session().config().rounds)),
      .settings = task.node().CurrentSettings()};
  approved.folder = approved.settings.folder;
  if (orders.is_quick) approved.roles.erase(role::kJudge);
  const Needs needs{UsesOf(RolesAtWork(approved.roles, orders)), approved.settings.test_launcher};
  Preflight(task.session(), needs);
  ApprovalReport report{.rounds = approved.rounds};
  for (const RoleUse& use : needs.roles)
    report.bindings.emplace_back(use, task.session().AgentOf(use.profile).profile);
  task.session().MentionGuess(approved.settings);
  if (approved.settings.test_cmd.empty() && !approved.settings.wants_no_tests) {
    task.reporter().Warning(
        "bottega.json sets no \"test_cmd\", so bottega cannot run the tests itself");
  }

  report.new_ids = static_cast<int>(std::ranges::count(document.Items(), "", &Item::id));
  approved.highest_item = document.AssignIds(task.state().highest_item);
  for (const Item& item : document.Items()) report.items.push_back(item.id);
  const std::string plan = document.Plan();
  approved.plan_sha256 = report.plan_sha256 = Sha256(plan);

  const fs::path copy = ApprovedPlanFile(folder, approved.plan_sha256);
  fs::create_directories(copy.parent_path());
  WriteFile(copy, plan);
  if (report.new_ids > 0) folder.WriteDocument(document);
  folder.Record(approved);
  return report;
}

void SettleSettings(Task& task) {
  const Settings frozen = task.node().settings();
  const Settings settings = task.node().CurrentSettings();
  if (ProvingSettings(frozen) == ProvingSettings(settings)) return;
  RequirePlanIntact(task);
  AgreeOnSettings(task.session().policy().takes_new_settings, "task " + task.id(),
                  ProvingSettings(frozen), ProvingSettings(settings),
                  stop::Takes(task.state().stop(), stop::Cure::kFixSettings));
  CheckLauncher(task.node().context().paths, settings.test_launcher);
  if (settings.test_cmd.empty() && !frozen.test_cmd.empty()) {
    task.reporter().Warning("bottega.json no longer sets \"test_cmd\", so no tests will be run");
  }
  task.folder().Record(ProofsLapsed{});
  task.folder().Record(SettingsReread{settings, settings.folder});
}

bool IsPlanIntact(const State& state, const Document& document) {
  return state.approval && state.approval->plan_sha256 == Sha256(document.Plan());
}

std::string PlanDiff(const Folder& folder, const Document& document) {
  const fs::path copy =
      ApprovedPlanFile(folder, folder.state().approval.value_or(Approved{}).plan_sha256);
  if (!fs::exists(copy)) return "(the copy of the approved plan is gone)";
  return Clipped(TrimEnd(git::DiffOfTexts(ReadBytes(copy), document.Plan())), kLongestDiff);
}

void RequirePlanIntact(Task& task) {
  const Document document = task.folder().ReadDocument();
  if (IsPlanIntact(task.state(), document)) return;
  throw Refused(
      fmt::format("the plan changed after it was approved ({} is now {})\n{}",
                  task.state().approval.value_or(Approved{}).plan_sha256.substr(0, 8),
                  Sha256(document.Plan()).substr(0, 8), PlanDiff(task.folder(), document)),
      task.Command("approve"));
}

}  // namespace bottega::task
