// A node's turns.
#include "core/node/node.hpp"

#include "core/dispatch/launcher.hpp"
#include "core/system/interrupt.hpp"

namespace bottega {
namespace {

class LoneNode : public NodeSet {
 public:
  explicit LoneNode(Node& node) : node_(node) {}

  Strings Due() override { return goes_on_ ? Strings{node_.label()} : Strings{}; }

  TurnEnd TakeTurn(const std::string& /*id*/, const std::string& lane) override {
    TurnEnd end = node_.TakeTurn(lane);
    goes_on_ = end.goes_on;
    return end;
  }

 private:
  Node& node_;
  std::atomic<bool> goes_on_ = true;
};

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

Node::Node(Run& run, std::string label, fs::path directory)
    : run_(run),
      policy_(run.policy()),
      reporter_(run.context().reporter, std::move(label)),
      context_{run.context().paths, run.context().plugins, reporter_, run.context().clock},
      directory_(std::move(directory)) {}

void Node::AddFloor(const std::string& name, std::function<engine::Proof()> check, Strings labels) {
  floors_[name] = std::move(check);
  std::ranges::move(labels, std::back_inserter(vocabulary_.floors[name]));
}

void Node::AddAction(const std::string& name, std::function<ActionResult()> act, Strings signals) {
  actions_[name] = std::move(act);
  std::ranges::move(signals, std::back_inserter(vocabulary_.actions[name]));
}

void Node::Follow(engine::Route route) {
  RequireKnown(route, vocabulary_);
  for (const std::string& floor : proof::IdleFloors(settings())) route.RemoveFloor(floor);
  route_ = std::move(route);
}

void Node::RunAlone() {
  LoneNode alone(*this);
  Schedule(alone, run_);
}

TurnEnd Node::TakeTurn(const std::string& lane) try {
  if (!presence_) presence_ = std::make_shared<Presence>(run_.steering(), lineage(), name());
  if (std::exchange(not_before_, 0) != 0 && !presence_->stop()) Wake();
  Recover();
  const engine::Effect last = Drive(lane);
  ShowWait(last);
  if (not_before_ != 0 || !IsOneOf<engine::Rest, engine::Ask, engine::Wait>(last)) {
    return {.goes_on = true,
            .not_before = not_before_,
            .lane = LaneNeeded(),
            .presence = IsStoppable() ? presence_ : nullptr,
            .rider = rider_};
  }
  CloseWorkspace();
  clean_run_.reset();
  base_ahead_.reset();
  presence_.reset();
  return {.is_at_gate = IsOneOf<engine::Ask>(last)};
} catch (...) {
  clean_run_.reset();
  base_ahead_.reset();
  presence_.reset();
  throw;
}

engine::Effect Node::Drive(const std::string& lane) {
  has_dispatched_ = false;
  for (bool is_first = true;; is_first = false) {
    // With a worktree open, what an action has just done is followed up first.
    if ((is_first || !workspace_) && ParkIfStopped(*presence_)) return engine::Rest{};
    try {
      if (const auto last = Advance(lane, is_first)) return *last;
    } catch (const Error&) {
      if (Interrupted() || !presence_->was_cut()) throw;
      CloseWorkspace();
      Recover();
      if (ParkIfStopped(*presence_)) return engine::Rest{};
      if (presence_->stop()) throw;
    }
  }
}

std::optional<engine::Effect> Node::Advance(const std::string& lane, bool is_first) {
  presence_->ForgetRepeat();
  if (IsStoppable()) TakeNotes();
  std::optional<Presence::Exposure> exposure;
  if (IsStoppable()) exposure.emplace(*presence_);

  // Whoever gives a turn after a wait has waited, so a pending floor gets one new look.
  engine::Facts facts = Observe();
  facts.has_waited = is_first;
  engine::Effect effect = Decide(facts);
  if ((IsWork(effect) || IsOneOf<engine::Wait>(effect)) && ParkIfStopped(*presence_))
    return engine::Rest{};
  if (!Admits(effect) || (IsWork(effect) && LaneNeeded() != lane)) return effect;
  if (const auto* dispatch = std::get_if<engine::Dispatch>(&effect)) {
    not_before_ = PauseBefore(*dispatch);
    if (not_before_ != 0 || std::exchange(has_dispatched_, true) || run_.is_halted()) return effect;
  }
  return Perform(effect) ? std::nullopt : std::optional(effect);
}

engine::Facts Node::Observe() {
  const bool is_at_rest = position().parked || position().finished;
  const bool counts_own = policy_.budget_counts == BudgetScope::kNode;
  return {.subject = is_at_rest ? "" : Subject(),
          .spent_usd = counts_own ? progress().cost_usd.value_or(0) : run_.spent_usd(),
          .budget_usd = policy_.budget_usd,
          .has_unseen_note = progress().has_unseen_note};
}

bool Node::Perform(const engine::Effect& effect) {
  if (IsWork(effect) && Interrupted()) throw InterruptedError();
  try {
    const auto* dispatch = std::get_if<engine::Dispatch>(&effect);
    if (dispatch != nullptr && MayStart(dispatch->roles)) Dispatch(dispatch->roles);
    if (const auto* check = std::get_if<engine::Check>(&effect)) {
      if (check->floor == proof::kTests && progress().last_runs.empty()) SetUpBesideBase();
      Record(Check(check->floor));
    }
    // The hooks of a commit or a push may need what setup makes.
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
                              .reason = run_.masker().Mask(result.reason)});
}

void Node::Record(const NodeEvent& event) {
  if (const auto* proof = std::get_if<engine::Proof>(&event)) {
    // Polling finds the same thing again and again.
    const auto earlier = position().floors.find(proof->floor);
    if (earlier != position().floors.end() && earlier->second == *proof) return;
  } else {
    wait_line_.reset();
  }
  Store(event);
  TellOfFindings(event);
  Tell(event);
}

std::string Node::LaneNeeded() const {
  const engine::Step* step = route_.Find(position().step);
  if (step == nullptr) return {};
  const auto is_kept = [&](const engine::Step& one) {
    return one.keeps_lane && position().passed.contains(one.name);
  };
  const bool keeps_it = !step->is_final && std::ranges::any_of(route_.steps, is_kept);
  return step->lane || keeps_it || step->name == also_in_lane_ ? BaseBranch() : "";
}

EpochSeconds Node::PauseBefore(const engine::Dispatch& dispatch) {
  EpochSeconds until = backs_off_until_;
  for (const std::string& role : dispatch.roles) {
    if (policy_.waits_out_limits) until = std::max(until, run_.PausedUntil(ProfileAtHand(role)));
  }
  return until > context_.clock.Now() ? until : 0;
}

void Node::ShowWait(const engine::Effect& last) {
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

JobSite Node::site() {
  return {context_,
          repository(),
          lock(),
          run_.masker(),
          run_.protection(),
          {BaseBranch(), progress().base_commit},
          folder_of_settings()};
}

void Node::Vacate() {
  CloseWorkspace();
  DiscardWorkspace(repository(), placement(), reporter_);
}

}  // namespace bottega
