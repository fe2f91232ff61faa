#include "core/task/approval.hpp"

#include <fmt/core.h>

#include "core/dispatch/launcher.hpp"
#include "core/system/hash.hpp"
#include "core/task/plan.hpp"
#include "core/task/turns.hpp"

namespace bottega::task {
namespace {

constexpr std::size_t kLongestDiff = 20000;

fs::path ApprovedPlanFile(const Store& store, const std::string& sha256) {
  return store.directory() / "plans" / (sha256.substr(0, 12) + ".md");
}

void RequireApprovable(Session& session, const Document& document) {
  const State& state = session.state();
  // A finished task is approved again only to accept an edit.
  if (state.phase() != Phase::kDone || IsPlanIntact(state, document)) {
    session.RequirePhase("approve", {Phase::kNew, Phase::kQuestions, Phase::kPlanned,
                                     Phase::kApproved, Phase::kStopped});
  }
  const bool has_run = std::ranges::count(state.runs, role::kImplementer, &Run::role) > 0;
  const Strings problems = ProblemsWithPlan(document, !has_run);
  if (problems.empty()) return;
  const std::string verb =
      state.phase() == Phase::kNew || state.phase() == Phase::kQuestions ? "plan" : "approve";
  throw Refused("the plan cannot be approved: " + Join(problems, "; "),
                fmt::format("edit {}, then: {}", session.store().document_file().string(),
                            session.Command(verb)));
}

std::vector<Binding> CheckRoles(Session& session, const Bindings& roles) {
  const Paths& paths = session.context().paths;
  std::vector<Binding> bindings;
  Strings gaps;
  for (const std::string& name : Roles()) {
    if (!roles.contains(name)) continue;
    const Agent& agent = session.agents().Get(roles.at(name));
    const Profile& profile = agent.profile;
    CheckPrompt(paths, name);
    bindings.push_back({name, agent.name, profile.harness, profile.model, profile.effort});
    const Strings unenforced =
        agent.Unenforced(PermissionsOf(name, paths, session.store().directory()));
    if (unenforced.empty()) continue;
    gaps.push_back(fmt::format("{} on {} ({})", name, profile.harness, Join(unenforced, ", ")));
  }
  if (!gaps.empty()) {
    session.reporter().Warning("these harnesses cannot enforce a restriction: " + Join(gaps, "; ") +
                               ". bottega's rails still catch edits to the worktree afterwards");
  }
  return bindings;
}

}  // namespace

ApprovalReport Approve(Session& session, std::optional<int> rounds) {
  Recover(session);
  Store& store = session.store();
  Document document = store.ReadDocument();
  RequireApprovable(session, document);

  Approved approved{.roles = session.agents().config().roles,
                    .rounds = rounds.value_or(session.agents().config().rounds),
                    .settings = LoadSettings(session.repository().checkout())};
  CheckLauncher(session.context().paths, approved.settings.test_launcher);
  SetAll(approved.roles, session.state().task.roles);
  ApprovalReport report{.bindings = CheckRoles(session, approved.roles), .rounds = approved.rounds};
  if (approved.settings.test_cmd.empty()) {
    session.reporter().Warning(
        "bottega.json sets no \"test_cmd\", so bottega cannot run the tests itself");
  }

  report.new_ids = static_cast<int>(std::ranges::count(document.Items(), "", &Item::id));
  approved.highest_item = document.AssignIds(session.state().highest_item);
  for (const Item& item : document.Items()) report.items.push_back(item.id);
  const std::string plan = document.Plan();
  approved.plan_sha256 = report.plan_sha256 = Sha256(plan);

  const fs::path copy = ApprovedPlanFile(store, approved.plan_sha256);
  fs::create_directories(copy.parent_path());
  WriteFile(copy, plan);
  if (report.new_ids > 0) store.WriteDocument(document);
  store.Record(approved);
  return report;
}

std::string ChangedSettings(Session& session) {
  return DifferenceOf(ProvingSettings(session.settings()),
                      ProvingSettings(LoadSettings(session.repository().checkout())));
}

void SettleSettings(Session& session, const SettingsConsent& consent) {
  if (ChangedSettings(session).empty()) return;
  RequirePlanIntact(session);
  const Settings frozen = session.settings();
  const Settings settings = LoadSettings(session.repository().checkout());
  const auto stop = session.state().stop();
  const bool could_not_run = stop && stop->reason == engine::kFloorEscalated;
  if (!could_not_run) {
    RequireConsent(consent, "task " + session.id(), ProvingSettings(frozen),
                   ProvingSettings(settings));
  }
  CheckLauncher(session.context().paths, settings.test_launcher);
  if (settings.test_cmd.empty() && !frozen.test_cmd.empty()) {
    session.reporter().Warning("bottega.json no longer sets \"test_cmd\", so no tests will be run");
  }
  session.store().Record(ProofsLapsed{});
  session.store().Record(SettingsReread{settings});
}

bool IsPlanIntact(const State& state, const Document& document) {
  return state.approval && state.approval->plan_sha256 == Sha256(document.Plan());
}

std::string PlanDiff(const Store& store, const Document& document) {
  const fs::path copy =
      ApprovedPlanFile(store, store.state().approval.value_or(Approved{}).plan_sha256);
  if (!fs::exists(copy)) return "(the copy of the approved plan is gone)";
  return Clipped(TrimEnd(git::DiffOfTexts(ReadBytes(copy), document.Plan())), kLongestDiff);
}

void RequirePlanIntact(Session& session) {
  const Document document = session.store().ReadDocument();
  if (IsPlanIntact(session.state(), document)) return;
  throw Refused(
      fmt::format("the plan changed after it was approved ({} is now {})\n{}",
                  session.state().approval.value_or(Approved{}).plan_sha256.substr(0, 8),
                  Sha256(document.Plan()).substr(0, 8), PlanDiff(session.store(), document)),
      session.Command("approve"));
}

}  // namespace bottega::task
