#include "core/task/task.hpp"

#include <bottega/json.hpp>
#include <fmt/core.h>

#include "core/dispatch/base_settings.hpp"
#include "core/git/base.hpp"
#include "core/git/worktree.hpp"
#include "core/proof/floors/tests.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/log.hpp"
#include "core/task/approval.hpp"
#include "core/task/briefing.hpp"
#include "core/task/loop.hpp"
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

Task::Task(Session& session, std::unique_ptr<Folder> folder, const std::string& label)
    : folder_(std::move(folder)),
      node_(session,
            {.name = folder_->directory().filename(),
             .label = label,
             .lineage = {folder_->directory()},
             .base_branch = state().created.base,
             .folder = state().created.folder,
             .lock = &folder_->lock(),
             .authors = {role::kImplementer},
             .silence_objects = false,
             .tell_of_runs = std::bind_front(&Task::Tell, this)},
            *this, *this) {
  folder_->MendView();
  FollowRepository(*folder_, repository(), reporter());
}

Task::~Task() { AwaitBase(); }

std::string Task::Command(const std::string& verb) const {
  return fmt::format("bottega {} {}", verb, ShortNames(node_.directory()).Of(id()));
}

std::string Task::Command(const Move& move) const {
  return CommandOf(move, ShortNames(node_.directory()).Of(id()));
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
                          : BindingsWith(session().config(), state().created.roles);
}

std::optional<Settings> Task::FrozenSettings() const {
  return state().approval ? std::optional(state().approval->settings) : std::nullopt;
}

std::optional<Settings> Task::OwnSettings() const {
  const Created& created = state().created;
  return SandboxedIfUntrusted(SettingsForAgents(repository(), created.base, created.folder),
                              created.orders);
}

void Task::FollowRoute(bool is_merging) {
  node_.Follow(FitRoute(LoadRoute(node_.context().paths, "task"), state(), is_merging),
               {kWrotePlan, stop::kAsked, stop::kNoChangeNeeded});
}

bool Task::Settle() {
  if (state().removed) return false;
  node_.Recover();
  if (state().awaited_limit) Store(engine::Parked{.stop = *state().awaited_limit});
  node_.TakeNotes();
  if (state().phase() != Phase::kRunning) return false;
  Store(engine::Parked{.stop = {stop::kInterrupted, "the bottega that was running it has died"}});
  return true;
}

void Task::AskPlanner(const std::string& remark) {
  Store(engine::Resumed{.step = kPlanStep});
  if (!base_run_.valid() && !node_.settings().test_cmd.empty()) StartBase();
  remark_ = remark;
}

void Task::StartBase() {
  base_run_ = std::async(
      std::launch::async, [work = node_.InputOfFloors(), &shared = session().context(),
                           active = std::make_unique<ActiveWork>(
                               session().steering(), node_.spec().lineage, id())]() mutable {
        const std::unique_ptr<ActiveWork> present = std::move(active);
        const ActiveWork::Interruptible interruptible(*present);
        SilentReporter nobody;  // A person may be reading the plan.
        Context quiet{shared.paths, shared.plugins, nobody, shared.clock};
        proof::FloorInput base{quiet,          work.testing, work.masker, work.settings, work.base,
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
  if (!stop || Interrupted() || stop::IsAskedFor(*stop)) return;
  session().Notify(fmt::format("bottega: task {} stopped: {}: {}\nnext: {}", id(), stop->reason,
                               stop->detail, CommandOf(state().next_move(), id())));
}

void Task::Store(const NodeEvent& event) {
  std::visit([&](const auto& alternative) { folder_->Record(alternative); }, event);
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
          .refs = folder_->refs(),
          .node_dir = node_.directory(),
          .holds_foreign_code = !created.orders.reviews.empty()};
}

void Task::CompleteInput(proof::FloorInput& input) {
  input.request = [this] { return folder_->ReadDocument().Body(Part::kRequest); };
  input.plan = [this] {
    const Document document = folder_->ReadDocument();
    return IsPlanIntact(state(), document) ? document.Plan() : "";
  };
  const Dispatched* author = state().LastRunOf(role::kImplementer);
  input.log_dir = author != nullptr ? folder_->RunDir(*author) : node_.directory();
  input.way_past_red_base = ", and --waive-tests lifts the floor";
  if (state().waiver) input.settings.test_cmd.clear();
  // These settings do not affect what passes, so they can change without a new approval.
  const Settings now = node_.CurrentSettings();
  input.settings.setup_cmd = now.setup_cmd;
  input.settings.setup_launcher = now.setup_launcher;
  input.settings.caches = now.caches;
  input.settings.test_jobs = now.test_jobs;
  input.holds_foreign_code = !state().created.orders.reviews.empty();
  // The journal stores only the keys of bottega.json, so derived settings are filled in again.
  input.settings.usual_caches = now.usual_caches;
  if (input.settings.test_cmd == now.test_cmd) {
    input.settings.proposed_by = now.proposed_by;
    input.settings.other_guesses = now.other_guesses;
  }
}

Briefing Task::Brief(const std::string& role) {
  return BriefingFor(*this, role, state().approval ? "" : remark_);
}

void Task::TakeProduct(const Receipt& receipt, const fs::path& /*run_dir*/,
                       engine::WorkFinished& finished) {
  TakeIntoDocument(*this, receipt, finished);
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
  const EpochSeconds until = limit ? node_.PauseBefore(state().runs.back().role) : 0;
  if (until != 0)
    reporter().Progress(fmt::format("{}; waiting until {}", limit->detail, LocalTime(until)));
}

}  // namespace bottega::task
