// Node's main loop: asks the engine for the next effect, and performs it.
#include "core/node/node.hpp"

#include "core/dispatch/launcher.hpp"
#include "core/system/interrupt.hpp"

namespace bottega {
namespace {

void Register(std::map<std::string, Strings>& names, const std::string& name, Strings outcomes) {
  if (!names.emplace(name, std::move(outcomes)).second)
    throw std::logic_error(name + " was added to a node twice");
}

template <class... Kinds>
bool IsOneOf(const engine::Effect& effect) {
  return (std::holds_alternative<Kinds>(effect) || ...);
}

bool IsWork(const engine::Effect& effect) {
  return IsOneOf<engine::Dispatch, engine::Act, engine::Check>(effect);
}

}  // namespace

NodeLock LockNode(const fs::path& file, const std::string& name, const std::string& show,
                  Reporter& reporter) {
  if (auto lock = NodeLock::Acquire(file, reporter)) return std::move(*lock);
  throw Refused(name + " is locked: another bottega is working on it",
                "wait for it or stop it; to see where it is: " + show);
}

Node::Node(Session& session, NodeSpec spec, NodeHome& home, Requirements& requirements)
    : session_(session),
      spec_(std::move(spec)),
      home_(home),
      requirements_(requirements),
      reporter_(session.context().reporter, spec_.label),
      context_{session.context().paths, session.context().plugins, reporter_,
               session.context().clock} {}

void Node::AddFloor(const std::string& name, Floor check, Strings labels) {
  Register(vocabulary_.floors, name, std::move(labels));
  floors_[name] = std::move(check);
}

void Node::AddCondition(const std::string& name, std::function<engine::Proof()> check,
                        Strings labels) {
  Register(vocabulary_.floors, name, std::move(labels));
  conditions_[name] = std::move(check);
}

void Node::AddAction(const std::string& name, std::function<ActionResult()> act, Strings signals) {
  Register(vocabulary_.actions, name, std::move(signals));
  actions_[name] = std::move(act);
}

void Node::Follow(engine::Route route, Strings products, Strings other_steps) {
  vocabulary_.products = std::move(products);
  vocabulary_.other_steps = std::move(other_steps);
  RequireKnown(route, vocabulary_);
  for (const std::string& floor : proof::IdleFloors(settings())) route.RemoveFloor(floor);
  route_ = std::move(route);
}

const engine::Step& Node::step() const {
  static const engine::Step unknown{.subject = engine::Subject::kRecorded};
  const engine::Step* step = route_.Find(position().step);
  return step == nullptr ? unknown : *step;
}

Settings Node::settings() const {
  const std::optional<Settings> frozen = requirements_.FrozenSettings();
  return frozen ? *frozen : CurrentSettings();
}

Settings Node::CurrentSettings() const {
  const std::optional<Settings> own = requirements_.OwnSettings();
  return own ? *own : session_.settings();
}

std::string Node::Subject() {
  if (step().subject == engine::Subject::kNone) return {};
  return step().subject == engine::Subject::kRecorded ? progress().tree
                                                      : workspace().Current().tree;
}

void Node::RunAlone() { ScheduleAlone(std::bind_front(&Node::TakeTurn, this), session_); }

TurnEnd Node::TakeTurn(const std::string& lane) try {
  if (!active_)
    active_ = std::make_shared<ActiveWork>(session_.steering(), spec_.lineage, spec_.name);
  // During a wait, a person may have changed the files.
  if (std::exchange(not_before_, 0) != 0 && !active_->stop()) CloseWorkspace();
  Recover();
  const engine::Effect last = Drive(lane);
  ShowWait(last);
  if (not_before_ != 0 || !IsOneOf<engine::Rest, engine::Ask, engine::Wait>(last)) {
    return {.goes_on = true,
            .not_before = not_before_,
            .lane = LaneNeeded(),
            .active = IsStoppable() ? active_ : nullptr,
            .queued = queued_};
  }
  CloseWorkspace();
  Rest();
  return {.is_at_gate = IsOneOf<engine::Ask>(last)};
} catch (...) {
  Rest();
  throw;
}

void Node::Rest() {
  clean_run_.reset();
  measuring_.Stop();
  base_ahead_.reset();
  active_.reset();
}

engine::Effect Node::Drive(const std::string& lane) {
  has_dispatched_ = false;
  for (bool is_first = true;; is_first = false) {
    // With a worktree open, the last action's result is handled before a stop takes effect.
    if ((is_first || !workspace_) && ParkIfStopped(*active_)) return engine::Rest{};
    try {
      if (const auto last = Advance(lane, is_first)) return *last;
    } catch (const std::exception&) {
      if (Interrupted() || !active_->was_cut()) throw;
      CloseWorkspace();
      Recover();
      if (ParkIfStopped(*active_)) return engine::Rest{};
      if (active_->stop()) throw;
    }
  }
}

std::optional<engine::Effect> Node::Advance(const std::string& lane, bool is_first) {
  active_->ForgetRepeat();
  if (IsStoppable()) TakeNotes();
  std::optional<ActiveWork::Interruptible> interruptible;
  if (IsStoppable()) interruptible.emplace(*active_);

  // A turn starts only after any wait is over, so a pending check is retried once per turn.
  engine::Facts facts = Observe();
  facts.has_waited = is_first;
  engine::Effect effect = engine::Next(route_, position(), facts);
  if ((IsWork(effect) || IsOneOf<engine::Wait>(effect)) && ParkIfStopped(*active_))
    return engine::Rest{};
  const bool has_left_stage =
      !only_stage_.empty() && engine::StageOf(position().step) != only_stage_;
  if (has_left_stage || (IsWork(effect) && LaneNeeded() != lane)) return effect;
  if (const auto* dispatch = std::get_if<engine::Dispatch>(&effect)) {
    for (const std::string& role : dispatch->roles)
      not_before_ = std::max(not_before_, PauseBefore(role));
    if (not_before_ != 0 || std::exchange(has_dispatched_, true) || session_.is_halted())
      return effect;
  }
  return Perform(effect) ? std::nullopt : std::optional(effect);
}

engine::Facts Node::Observe() {
  if (position().parked || position().finished) return {};
  const double own_cost = progress().cost_usd.value_or(0);
  const bool is_over_own = budget_usd_ && own_cost >= *budget_usd_;
  const bool has_note = progress().has_unseen_note;
  return {.subject = Subject(),
          .spent_usd = is_over_own ? own_cost : session_.spent_usd(),
          .budget_usd = is_over_own ? budget_usd_ : session_.policy().budget_usd,
          .has_unseen_note = has_note && (step().on_note.empty() || !home_.HasLanded())};
}

bool Node::Perform(const engine::Effect& effect) {
  if (IsWork(effect)) ThrowIfInterrupted();
  try {
    const auto* dispatch = std::get_if<engine::Dispatch>(&effect);
    if (dispatch != nullptr && MayStart(dispatch->roles)) Dispatch(dispatch->roles);
    if (const auto* check = std::get_if<engine::Check>(&effect)) {
      if (check->floor == proof::kTests && progress().last_runs.empty()) SetUpBesideBase();
      Record(Check(check->floor));
    }
    // Commit and push hooks may need what setup_cmd installs.
    if (IsOneOf<engine::Act>(effect) && workspace_) SetUp();
  } catch (const LauncherError& error) {
    Record(engine::Parked{.stop = error.stop()});
    return true;
  }
  if (const auto* act = std::get_if<engine::Act>(&effect)) Act(act->action);
  if (const auto* entered = std::get_if<engine::Entered>(&effect)) Record(*entered);
  if (const auto* parked = std::get_if<engine::Parked>(&effect)) Record(*parked);
  if (const auto* finished = std::get_if<engine::Finished>(&effect)) Record(*finished);
  return !IsOneOf<engine::Wait, engine::Ask, engine::Rest>(effect);
}

void Node::Act(const std::string& action) {
  const InterruptScope whole(nullptr);  // A `stop` waits for a commit, a push or a merge.
  Record(engine::WorkStarted{.worker = action});
  const ActionResult result = actions_.at(action)();
  Record(engine::WorkFinished{.worker = action,
                              .subject = workspace_ ? workspace_->Current().tree : "",
                              .signal = result.signal,
                              .reason = session_.masker().Mask(result.reason)});
}

void Node::Record(const NodeEvent& event) {
  if (const auto* proof = std::get_if<engine::Proof>(&event)) {
    // Polling repeats the same result, which is recorded only once.
    const auto earlier = position().floors.find(proof->floor);
    if (earlier != position().floors.end() && earlier->second == *proof) return;
  }
  Store(event);
  narrator_.Tell(event, progress());
  if (std::holds_alternative<engine::Parked>(event))
    session_.HaltIfAllWorkNeeds(*position().stop());
}

std::string Node::LaneNeeded() const {
  const auto is_kept = [&](const engine::Step& one) {
    return one.keeps_lane && position().passed.contains(one.name);
  };
  if (step().name.empty() || step().is_final) return {};
  const bool needs_lane =
      step().lane || step().name == also_in_lane_ || std::ranges::any_of(route_.steps, is_kept);
  return needs_lane ? BaseBranch() : "";
}

void Node::ShowWait(const engine::Effect& last) {
  if (not_before_ == 0) return narrator_.EndWait();
  if (const auto* pending = std::get_if<engine::Wait>(&last))
    return narrator_.ShowWait(position().floors.at(pending->floor).detail);
  narrator_.ShowWait(retries_.BacksOffUntil(not_before_) ? "before trying the model again"
                                                         : "for the usage limit to end",
                     not_before_);
}

JobContext Node::job_context() {
  return {context_,          repository(),          *spec_.lock,
          session_.masker(), session_.protection(), {BaseBranch(), progress().base_commit},
          spec_.folder};
}

void Node::Vacate() {
  CloseWorkspace();
  DiscardWorkspace(repository(), placement(), reporter_);
}

}  // namespace bottega
