#include "core/task/task.hpp"

#include <bottega/json.hpp>
#include <fmt/core.h>

#include "core/dispatch/assess.hpp"
#include "core/dispatch/base_settings.hpp"
#include "core/git/base.hpp"
#include "core/git/worktree.hpp"
#include "core/proof/floors/tests.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/log.hpp"
#include "core/task/approval.hpp"
#include "core/task/briefing.hpp"
#include "core/task/results.hpp"
#include "core/task/short_names.hpp"
#include "core/task/untrusted.hpp"

namespace bottega::task {
namespace {

/// The repository may have been moved since the last command, with or without its worktrees.
void FollowRepository(Folder& folder, const git::Repository& repository, Reporter& reporter) {
  const Created& created = folder.state().created;
  if (created.id.empty()) return;
  const fs::path place = git::PlaceOfWorktree(repository, created.worktree);
  ReclaimWorkspace(repository, place, folder.refs(), reporter);
  if (place != created.worktree) folder.Record(Relocated{place});
}

}  // namespace

Task::Task(Run& run, const fs::path& directory, const std::string& label)
    : Node(run, label, directory),
      lock_(LockNode(Folder::LockFile(directory), "task " + directory.filename().string(),
                     "bottega show " + directory.filename().string(), reporter())),
      folder_(context(), directory) {
  if (label.empty()) {
    // Nothing is retried unless the person asks.
    policy().waits_out_limits = policy().retries = false;
    policy().budget_counts = BudgetScope::kNode;
    LogToFile(directory / "debug.log");
    if (state().created.orders.is_untrusted) Distrust(run);
  }
  folder_.MendView();
  FollowRepository(folder_, repository(), reporter());
}

Task::~Task() { AwaitBase(); }

std::string Task::Command(const std::string& verb) const {
  return fmt::format("bottega {} {}", verb, ShortNames(directory()).Of(id()));
}

std::string Task::NextCommand() const {
  const Orders& orders = state().created.orders;
  const bool is_its_own_plan =
      state().phase() == Phase::kNew && (orders.is_quick || !orders.reviews.empty());
  const std::string verb = is_its_own_plan ? "approve" : NextVerb(state().phase(), state().stop());
  return Command(verb.empty() ? "show" : verb);
}

void Task::RequirePhase(const std::string& verb, std::initializer_list<Phase> allowed) const {
  const Phase phase = state().phase();
  if (Has(allowed, phase)) return;

  throw Refused(fmt::format("`{}` does not apply to task {}: its phase is {}", verb, id(),
                            sdk::NameOf(phase)),
                NextCommand());
}

Bindings Task::roles() const {
  return state().approval ? state().approval->roles
                          : BindingsWith(run().config(), state().created.roles);
}

Settings Task::settings() const {
  return state().approval ? state().approval->settings : CurrentSettings();
}

Settings Task::CurrentSettings() const {
  return SandboxedIfUntrusted(SettingsForAgents(repository(), BaseBranch(), folder_of_settings()),
                              state().created.orders);
}

std::string Task::Request() { return folder_.ReadDocument().Body(Part::kRequest); }

std::string Task::ApprovedPlan() {
  const Document document = folder_.ReadDocument();
  return IsPlanIntact(state(), document) ? document.Plan() : "";
}

bool Task::Settle() {
  if (state().removed) return false;
  Recover();
  if (state().awaited_limit) Store(engine::Parked{.stop = *state().awaited_limit});
  TakeNotes();
  if (state().phase() != Phase::kRunning) return false;
  Store(engine::Parked{.stop = {stop::kInterrupted, "the bottega that was running it has died"}});
  return true;
}

void Task::Unpark() {
  if (position().parked) Store(engine::Resumed{});
}

void Task::AskPlanner(const std::string& remark) {
  Unpark();
  if (!base_run_.valid() && !settings().test_cmd.empty()) StartBase();
  remark_ = remark;
}

engine::Effect Task::Decide(const engine::Facts& facts) {
  RequireSandboxIfUntrusted(*this);
  if (!state().approval) {
    if (!remark_ || position().parked) return engine::Rest{};
    return engine::Dispatch{{role::kPlanner}};
  }
  // Beside other tasks, the budget that `go` gave it holds as well as the run's.
  const std::optional<double>& own = state().created.orders.budget_usd;
  engine::Facts heeded = facts;
  if (policy().budget_counts == BudgetScope::kRun && own && state().cost_usd >= own)
    heeded.budget_usd = 0;
  return Node::Decide(heeded);
}

void Task::RunToRest() {
  try {
    RunAlone();
  } catch (const Error&) {
    if (!Interrupted()) throw;
    ParkAsInterrupted();
  }
}

void Task::ParkAsInterrupted() {
  const bool is_under_way =
      state().approval ? !position().step.empty() && !position().finished : remark_.has_value();
  if (!is_under_way || position().parked) return;
  const engine::Stop asked{stop::kInterrupted, "bottega was asked to stop"};
  Record(engine::Parked{.stop = state().awaited_limit.value_or(asked)});
}

void Task::StartBase() {
  base_run_ = std::async(std::launch::async, [work = Node::trial(), &shared = run().context(),
                                              presence = std::make_unique<Presence>(
                                                  run().steering(), lineage(), name())]() mutable {
    const std::unique_ptr<Presence> present = std::move(presence);
    const Presence::Exposure exposure(*present);
    SilentReporter nobody;  // A person may be reading the plan.
    Context quiet{shared.paths, shared.plugins, nobody, shared.clock};
    proof::Trial base{quiet,          work.testing, work.masker, work.settings, work.base,
                      work.base_tree, work.head,    work.tree,   work.log_dir};
    base.id = work.id;
    return proof::CheckBase(base);
  });
}

void Task::AwaitBase() {
  if (!base_run_.valid()) return;
  if (base_run_.wait_for(std::chrono::seconds(1)) != std::future_status::ready)
    reporter().Progress("waiting for the suite on the base, which began beside the planner");
  try {
    const engine::Proof base = base_run_.get();
    if (!base.passes()) reporter().Warning("on the base, " + base.detail);
  } catch (const std::exception& error) {
    LogDebug("the base's run is left for later: {}", error.what());
  }
}

void Task::Announce(std::function<void(const Dispatched&)> on_run) {
  on_run_ = std::move(on_run);
  announced_ = state().runs.size();
}

void Task::NotifyOfStop() const {
  const auto stop = state().stop();
  if (!stop || Interrupted() || IsPersonsStop(*stop)) return;
  run().Notify(fmt::format("bottega: task {} stopped: {}: {}\nnext: bottega {} {}", id(),
                           stop->reason, stop->detail, NextVerb(state().phase(), stop), id()));
}

void Task::Store(const NodeEvent& event) {
  std::visit([&](const auto& alternative) { folder_.Record(alternative); }, event);
}

void Task::CutIfQueued() {
  const Created& created = state().created;
  if (!created.is_cut_later || !state().tree.empty() || repository().HasBranch(created.branch))
    return;
  const std::string tip = git::FreshTipOf(repository(), created.base, reporter());
  Store(Synced{tip, repository().git().TreeOf(tip)});
}

Placement Task::placement() {
  CutIfQueued();
  const Created& created = state().created;
  if (!git::IsWorktree(created.worktree) && repository().HasBranch(created.branch)) {
    reporter().Warning(
        fmt::format("the worktree {} is gone; making it again from its last snapshot",
                    created.worktree.string()));
  }
  const bool is_unmerged = state().base_commit == created.fork;
  const std::string& start = is_unmerged ? created.start : state().base_commit;
  return {.path = created.worktree,
          .branch = created.branch,
          .start = state().pull ? state().pull->commit : start,
          .tree = state().tree,
          .refs = folder_.refs(),
          .setup_log = directory() / "setup.log",
          .node_dir = directory(),
          .holds_foreign_code = !created.orders.reviews.empty()};
}

proof::Trial Task::trial() {
  proof::Trial trial = Node::trial();
  const Dispatched* author = state().LastRunOf(role::kImplementer);
  trial.log_dir = author != nullptr ? folder_.RunDir(*author) : directory();
  trial.way_past_red_base = ", and --waive-tests lifts the floor";
  if (state().waiver) trial.settings.test_cmd.clear();
  // These prove nothing, so they can be mended without a new approval.
  const Settings now = CurrentSettings();
  trial.settings.setup_cmd = now.setup_cmd;
  trial.settings.setup_launcher = now.setup_launcher;
  trial.settings.caches = now.caches;
  trial.settings.test_jobs = now.test_jobs;
  trial.holds_foreign_code = !state().created.orders.reviews.empty();
  // The journal holds only what a bottega.json can.
  trial.settings.usual_caches = now.usual_caches;
  if (trial.settings.test_cmd == now.test_cmd) {
    trial.settings.proposed_by = now.proposed_by;
    trial.settings.other_guesses = now.other_guesses;
  }
  return trial;
}

Briefing Task::Brief(const std::string& role) {
  return BriefingFor(*this, role, remark_.value_or(""));
}

void Task::TakeResult(const Receipt& receipt, engine::WorkFinished& finished) {
  TakeIntoDocument(*this, receipt, finished);
  if (!finished.repeats) remark_.reset();
}

void Task::Tell(const NodeEvent& event) {
  if (const auto* started = std::get_if<engine::WorkStarted>(&event))
    return reporter().Starting(
        fmt::format("the {} is working ({})", started->worker, started->model));
  const std::optional<engine::Stop>& limit = state().awaited_limit;
  const auto* finished = std::get_if<engine::WorkFinished>(&event);
  const bool is_judged = !std::holds_alternative<engine::Proof>(event) &&
                         (finished == nullptr || finished->repeats || !state().approval);
  if (!is_judged) return;
  for (; announced_ < state().runs.size(); ++announced_) on_run_(state().runs[announced_]);
  const EpochSeconds until = limit ? PauseBefore({{state().runs.back().role}}) : 0;
  if (until != 0)
    reporter().Progress(fmt::format("{}; waiting until {}", limit->detail, LocalTime(until)));
}

void Task::Wake() {
  if (state().approval) RequirePlanIntact(*this);
  Node::Wake();
}

}  // namespace bottega::task
