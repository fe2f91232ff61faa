#include "core/runner/crew_node.hpp"

#include <array>
#include <atomic>

#include <fmt/core.h>

#include "core/dispatch/assess.hpp"
#include "core/markdown/embed.hpp"
#include "core/runner/lander.hpp"
#include "core/system/interrupt.hpp"

namespace bottega {
namespace {

constexpr std::array<EpochSeconds, 3> kBackOffSeconds{5, 20, 60};
constexpr std::size_t kFindingsBytes = 60000;

bool PassesByItself(const Receipt& receipt) {
  using enum sdk::FailureKind;
  return receipt.failure->reason == stop::kDispatchFailed &&
         Has(std::array{kOverloaded, kServerError, kConnectionLost}, receipt.failure_kind);
}

std::string OutcomeText(const engine::WorkFinished& finished) {
  if (finished.failure) return finished.failure->reason + ": " + finished.failure->detail;
  if (finished.signal.empty()) return "done";
  return finished.reason.empty() ? finished.signal : finished.signal + ": " + finished.reason;
}

class TreeOfOne : public Tree {
 public:
  TreeOfOne(CrewNode& node, const NodeLock& lock) : node_(node), lock_(lock) {}

  Strings Due() override { return goes_on_ ? Strings{node_.label()} : Strings{}; }

  TurnEnd TakeTurn(const std::string& /*id*/, const std::string& lane) override {
    TurnEnd end = node_.TakeTurn(lock_, lane);
    goes_on_ = end.goes_on;
    return end;
  }

 private:
  CrewNode& node_;
  const NodeLock& lock_;
  std::atomic<bool> goes_on_ = true;
};

}  // namespace

void SendBack(engine::WorkFinished& finished, const std::string& reason) {
  finished.signal = engine::kNeedsWork;
  finished.reason = reason;
}

void RunAlone(CrewNode& node, const NodeLock& lock) {
  TreeOfOne tree(node, lock);
  Schedule(tree, node.crew());
}

CrewNode::CrewNode(Crew& crew, std::string label, fs::path directory)
    : crew_(crew),
      reporter_(crew.context().reporter, std::move(label)),
      context_{crew.context().paths, crew.context().plugins, reporter_, crew.context().clock},
      directory_(std::move(directory)) {}

TurnEnd CrewNode::TakeTurn(const NodeLock& lock, const std::string& lane) {
  Hold(lock);
  held_lane_ = lane;
  has_dispatched_ = false;
  if (std::exchange(not_before_, 0) != 0) CloseWorkspace();  // It may have changed meanwhile.
  for (const auto& [worker, started] : std::map(position().unfinished)) {
    if (started.run == 0) continue;  // An action, which finds its own earlier work.
    Conclude(started.run,
             RecoverDispatch(site(), workspace(), RunDir(started.run, worker), worker));
  }

  const engine::Effect last = Drive(*this);
  const bool rests = std::holds_alternative<engine::Rest>(last) ||
                     std::holds_alternative<engine::Ask>(last) ||
                     (std::holds_alternative<engine::Wait>(last) && not_before_ == 0);
  ShowWait(last);
  if (!rests) return {.goes_on = true, .not_before = not_before_, .lane = LaneNeeded()};
  CloseWorkspace();
  return {};
}

void CrewNode::ShowWait(const engine::Effect& last) {
  if (not_before_ == 0) return wait_line_.reset();
  Activity wait{.name = "waiting", .is_wait = true};
  if (const auto* pending = std::get_if<engine::Wait>(&last)) {
    wait.detail = position().floors.at(pending->floor).detail;
  } else {
    wait.detail = not_before_ == backs_off_until_ ? "before trying the model again"
                                                  : "for the usage limit to end";
    wait.until = not_before_;
  }
  if (!wait_line_) wait_line_ = reporter_.Show(wait);
  if (wait_line_) wait_line_->Update(wait);
}

engine::Facts CrewNode::Observe() {
  const bool is_at_rest = position().parked || position().finished;
  return {.subject = is_at_rest ? "" : Subject(),
          .spent_usd = crew_.spent_usd(),
          .budget_usd = crew_.options().budget_usd};
}

void CrewNode::Record(const engine::Transition& transition) {
  if (const auto* checked = std::get_if<engine::FloorChecked>(&transition)) {
    // Polling finds the same thing again and again.
    const auto earlier = position().floors.find(checked->floor);
    if (earlier != position().floors.end() && earlier->second == *checked) return;
    const bool is_news = checked->answer != engine::Answer::kPass && checked->command.empty();
    if (is_news && checked->answer == engine::Answer::kPending) {
      reporter_.Starting(checked->detail);
    } else if (is_news) {
      reporter_.Progress(checked->detail);
    }
  } else {
    wait_line_.reset();
  }
  std::visit([this](const auto& event) { Store(event); }, transition);
}

bool CrewNode::Admits(const engine::Effect& effect) {
  const auto* dispatch = std::get_if<engine::Dispatch>(&effect);
  const bool is_work = dispatch != nullptr || std::holds_alternative<engine::Act>(effect) ||
                       std::holds_alternative<engine::Check>(effect);
  if (!is_work) return true;
  if (LaneNeeded() != held_lane_) return false;
  if (dispatch == nullptr) return true;

  EpochSeconds paused_until = backs_off_until_;
  for (const std::string& role : dispatch->roles) {
    paused_until = std::max(paused_until, crew_.PausedUntil(crew_.AgentFor(BindingOf(role)).name));
  }
  if (paused_until > context_.clock.Now()) not_before_ = paused_until;
  return not_before_ == 0 && !has_dispatched_ && !crew_.is_halted();
}

std::string CrewNode::LaneNeeded() {
  const engine::Step* present = route().Find(position().step);
  return present != nullptr && present->lane ? Lane() : "";
}

void CrewNode::Work(const Strings& workers) {
  wait_line_.reset();
  const std::string action = step().action;
  if (workers != Strings{action}) {
    DispatchRoles(workers);
    return;
  }
  Store(engine::WorkStarted{.worker = action});
  const Acted acted = Act(action);
  if (!acted.reason.empty()) reporter_.Progress(acted.reason);
  Store(engine::WorkFinished{.worker = action,
                             .subject = workspace_ ? workspace_->Current().tree : "",
                             .signal = acted.signal,
                             .reason = crew_.masker().Mask(acted.reason)});
}

void CrewNode::DispatchRoles(Strings roles) {
  if (!crew_.options().side_by_side) roles.resize(1);
  has_dispatched_ = true;
  int first_run = NextRunNumber(directory_ / "runs");
  for (const auto& [role, run] : progress().last_runs) first_run = std::max(first_run, run + 1);

  std::vector<const Agent*> agents;
  std::vector<Assignment> assignments;
  for (int run = first_run; const std::string& role : roles) {
    const Agent& agent = crew_.AgentFor(BindingOf(role));
    Briefing briefing = Brief(role);
    briefing.role = role;
    briefing.signals = step().signals;
    agents.push_back(&agent);
    assignments.push_back(
        AssignmentOf(briefing, context_.paths, crew_.settings(), workspace(), RunDir(run, role)));
    assignments.back().spent_usd = progress().cost_usd;
    Store(engine::WorkStarted{role, run++, agent.name, agent.profile.model});
    reporter_.Starting(fmt::format("{} is working ({})", role, agent.profile.model));
  }
  const auto receipts = DispatchSideBySide(site(), workspace(), agents, assignments);
  for (int run = first_run; const Receipt& receipt : receipts) Conclude(run++, receipt);
}

void CrewNode::Conclude(int run, const Receipt& receipt) {
  engine::WorkFinished finished = WorkIn(receipt, run);
  if (finished.failure) {
    finished.repeats = PlanRepeat(receipt);
  } else {
    mishaps_ = 0;
    const engine::Step* present = route().Find(position().step);
    if (finished.signal.empty() && present != nullptr && Has(present->signals, engine::kReady)) {
      SendBack(finished, "it gave no signal");
    }
    TakeProduct(RunDir(run, receipt.role), finished);
  }
  crew_.Spend(finished.cost_usd.value_or(0));
  Store(finished);
  reporter_.Progress(fmt::format("{:03} {} → {} ({})", run, receipt.role, OutcomeText(finished),
                                 DurationText(finished.duration_ms)));
}

bool CrewNode::PlanRepeat(const Receipt& receipt) {
  const EpochSeconds now = context_.clock.Now();
  const engine::Stop& failure = *receipt.failure;
  if (failure.reason == stop::kRateLimited) {
    const EpochSeconds until =
        failure.resets_at > now ? *failure.resets_at : now + kWaitWithoutResetTime;
    crew_.Pause(receipt.profile, until);
    reporter_.Progress(
        fmt::format("profile {} is paused until {}", receipt.profile, LocalTime(until)));
    return true;
  }
  const bool was_interrupted = failure.reason == stop::kInterrupted;
  if (was_interrupted && Interrupted()) return true;
  if (!was_interrupted && !PassesByItself(receipt)) return false;
  if (mishaps_ == kBackOffSeconds.size()) return false;
  if (!was_interrupted) backs_off_until_ = now + kBackOffSeconds.at(mishaps_);
  ++mishaps_;
  return true;
}

fs::path CrewNode::RunDir(int run, const std::string& role) const {
  return directory_ / "runs" / RunName(run, role);
}

std::string CrewNode::MessageOf(int run, const std::string& role) const {
  const fs::path run_dir = RunDir(run, role);
  return fs::exists(run_dir / "output.md") ? ReadFinalMessage(run_dir) : "";
}

Site CrewNode::site() {
  return {context_,       crew_.repository(), *lock_,
          crew_.masker(), crew_.protection(), {BaseBranch(), progress().base_commit}};
}

Workspace& CrewNode::workspace() {
  if (workspace_) return *workspace_;
  fs::create_directories(directory_);
  const Placement place = placement();  // It may cut the work from its base, which the site names.
  return workspace_.emplace(OpenWorkspace(site(), place));
}

void CrewNode::Vacate() {
  CloseWorkspace();
  DiscardWorkspace(crew_.repository(), placement(), reporter_);
}

void CrewNode::LapseProofs() {
  Store(ProofsLapsed{});
  const engine::Step* present = route().Find(position().step);
  const std::size_t slash = position().step.rfind('/');
  if (present == nullptr || present->detour || slash == std::string::npos) return;
  if (position().parked || position().finished || landing::IsAfterMerge(present->name)) return;
  const std::string proof = position().step.substr(0, slash + 1) + landing::kFirstStep;
  if (route().Find(proof) != nullptr) Store(engine::Resumed{.step = proof});
}

floors::TestFloor CrewNode::Tests(const std::vector<engine::FloorChecked>& history) {
  return floors::TestFloor({.site = site(),
                            .workspace = workspace(),
                            .settings = crew_.settings(),
                            .base_commit = progress().base_commit,
                            .refs = placement().refs,
                            .log_dir = directory_ / "tests",
                            .history = history});
}

std::string CrewNode::ContextSections(bool holds_code) {
  std::string setbacks;
  for (const auto& [source, setback] : progress().setbacks) {
    setbacks += EvidenceText(fmt::format("From {}: {}", source, setback.detail), setback.log);
    const std::string findings = setback.run == 0 ? "" : MessageOf(setback.run, source);
    if (!findings.empty()) setbacks += markdown::Fenced(Clipped(findings, kFindingsBytes)) + "\n\n";
  }
  std::string context = NotesSection(progress()) + Section("Why earlier work came back", setbacks);
  if (!holds_code) return context;
  std::string evidence;
  for (const engine::FloorChecked& checked : progress().ChecksOf(workspace().Current().tree)) {
    if (checked.answer == engine::Answer::kPass)
      evidence += EvidenceText(checked.detail, checked.log);
  }
  return context + WorkSections(progress(), workspace()) +
         Section("What bottega checked itself, on the work as it stands", evidence);
}

}  // namespace bottega
