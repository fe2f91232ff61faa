#include "core/engine/engine.hpp"

#include <algorithm>

namespace bottega::engine {
namespace {

/// How a step ended, and which agent or action decided that.
struct Outcome {
  std::string name;
  std::string detail;
  std::string worker;
  bool passes = false;  ///< The step passes even though `name` is not "ready".
};

/// Applies the rules of one step in order. The first rule that returns an effect wins.
class StepRules {
 public:
  StepRules(const Route& route, const Step& step, const Position& position, const Facts& facts)
      : route_(route), step_(step), position_(position), facts_(facts) {}

  Effect Next() const {
    for (const auto rule :
         {&StepRules::FailedWork, &StepRules::UnseenNote, &StepRules::LapsedFooting,
          &StepRules::Evidence, &StepRules::Agents, &StepRules::Signals, &StepRules::Action,
          &StepRules::Floors, &StepRules::Gate}) {
      if (std::optional<Effect> effect = (this->*rule)()) return *effect;
    }
    return Follow({.name = kReady});
  }

 private:
  std::optional<Effect> FailedWork() const {
    for (const auto& [worker, finished] : position_.work) {
      if (finished.failure) return Parked{.stop = *finished.failure, .worker = worker};
    }
    return std::nullopt;
  }

  std::optional<Effect> UnseenNote() const {
    // An action's result is handled before the note, because the action may have merged the work.
    if (!facts_.has_unseen_note || step_.on_note.empty() || HasJustActed()) return std::nullopt;
    return Entered{.step = step_.on_note};
  }

  bool HasJustActed() const {
    return step_.floors.empty() &&
           (position_.work.contains(step_.action) || position_.unfinished.contains(step_.action));
  }

  std::optional<Effect> LapsedFooting() const {
    if (step_.stands_on.empty()) return std::nullopt;
    const auto has_passed = [&](const std::string& step) {
      return position_.passed.contains(step) && position_.passed.at(step) == facts_.subject;
    };
    if (has_passed(step_.stands_on) || std::ranges::any_of(step_.or_stands_on, has_passed))
      return std::nullopt;
    return Entered{.step = step_.stands_on};
  }

  std::optional<Effect> Evidence() const {
    for (const std::string& floor : step_.evidence) {
      if (auto effect = Unanswered(floor)) return effect;
    }
    return std::nullopt;
  }

  std::optional<Effect> Agents() const {
    Dispatch dispatch;
    for (const std::string& role : step_.roles) {
      const auto work = position_.work.find(role);
      const bool is_done = work != position_.work.end();
      if (!is_done || HasLapsed(work->second)) dispatch.roles.push_back(role);
    }
    if (dispatch.roles.empty()) return std::nullopt;
    if (facts_.budget_usd && facts_.spent_usd >= *facts_.budget_usd) {
      return Parked{.stop = {.reason = stop::kBudgetReached,
                             .detail = "the cost so far has reached the budget"}};
    }
    return dispatch;
  }

  bool HasLapsed(const WorkFinished& work) const {
    if (!NeedsVerdict()) return false;
    return work.subject != facts_.subject || (work.signal == kReady && facts_.has_unseen_note);
  }

  std::optional<Effect> Signals() const {
    for (const std::string& role : step_.roles) {
      const WorkFinished& work = position_.work.at(role);
      if (work.signal == kReady || (work.signal.empty() && !NeedsVerdict())) continue;
      if (work.signal.empty()) return Follow({kNeedsWork, "the " + role + " gave no signal", role});
      return Follow({work.signal, work.reason, role});
    }
    return std::nullopt;
  }

  std::optional<Effect> Action() const {
    if (step_.action.empty()) return std::nullopt;
    const auto work = position_.work.find(step_.action);
    if (work == position_.work.end()) return Act{step_.action};
    if (work->second.signal.empty()) return std::nullopt;
    return Follow({work->second.signal, work->second.reason, step_.action});
  }

  std::optional<Effect> Floors() const {
    for (const std::string& floor : step_.floors) {
      if (auto effect = LabelledEdge(floor)) return effect;
      if (auto effect = Unanswered(floor)) return effect;
      const Proof& checked = position_.floors.at(floor);
      if (checked.answer == Answer::kRefuse) return Follow({kNeedsWork, checked.detail});
      if (checked.is_provisional && !step_.is_provisional) return Check{floor};
    }
    return std::nullopt;
  }

  std::optional<Effect> Gate() const {
    if (!step_.gate || position_.gate == facts_.subject) return std::nullopt;
    return Ask{};
  }

  std::optional<Effect> LabelledEdge(const std::string& floor) const {
    const auto found = position_.floors.find(floor);
    if (found == position_.floors.end()) return std::nullopt;
    const Proof& checked = found->second;
    const bool is_settled = checked.subject == facts_.subject && checked.answer != Answer::kPending;
    if (!is_settled || std::ranges::count(step_.edges, checked.label, &Edge::on) == 0) {
      return std::nullopt;
    }
    return Follow({checked.label, checked.detail, "", checked.answer == Answer::kPass});
  }

  /// The effect that gets the check answered. Nothing once it has passed or refused this subject.
  std::optional<Effect> Unanswered(const std::string& floor) const {
    const auto found = position_.floors.find(floor);
    if (found == position_.floors.end() || found->second.subject != facts_.subject) {
      return Check{floor};
    }
    const Proof& checked = found->second;
    if (checked.answer == Answer::kEscalate) {
      return Parked{.stop = checked.stop.value_or(Stop{stop::kFloorEscalated, checked.detail})};
    }
    if (checked.answer != Answer::kPending) return std::nullopt;
    return facts_.has_waited ? Effect(Check{floor}) : Effect(Wait{floor});
  }

  Effect Follow(const Outcome& outcome) const {
    const bool passes = outcome.name == kReady || outcome.passes;
    const auto passed = passes ? std::optional(facts_.subject) : std::nullopt;
    const auto edge = std::ranges::find(step_.edges, outcome.name, &Edge::on);
    if (edge == step_.edges.end()) {
      if (!passed) return Park(outcome.name, outcome);
      if (const Step* next = route_.After(step_)) return Entered{next->name, {}, passed};
      return Finished{facts_.subject};
    }
    const int limit = std::max(edge->tries, position_.Limit(edge->budget));
    const bool is_spent = !edge->budget.empty() && position_.Try(edge->budget) >= limit;
    if (edge->to.empty() || is_spent)
      return Park(edge->stop.empty() ? edge->on : edge->stop, outcome);
    return Entered{edge->to, edge->budget, passed};
  }

  static Parked Park(const std::string& reason, const Outcome& outcome) {
    return {.stop = {.reason = reason, .detail = outcome.detail}, .worker = outcome.worker};
  }

  bool NeedsVerdict() const { return std::ranges::count(step_.signals, kReady) > 0; }

  const Route& route_;
  const Step& step_;
  const Position& position_;
  const Facts& facts_;
};

}  // namespace

bool TakesProvisional(const Route& route, const Position& position) {
  const Step* step = route.Find(position.step);
  if (step == nullptr) return false;
  const auto is_to_come = [&](const std::string& role) { return !position.work.contains(role); };
  return step->is_provisional ||
         (!step->evidence.empty() && std::ranges::any_of(step->roles, is_to_come));
}

Effect Next(const Route& route, const Position& position, const Facts& facts) {
  if (position.parked || position.finished) return Rest{};
  if (position.step.empty()) return Entered{.step = route.steps.at(0).name};
  if (const Step* step = route.Find(position.step)) {
    return StepRules(route, *step, position, facts).Next();
  }
  return Parked{
      .stop = {.reason = stop::kUnknownStep, .detail = "its route has no step " + position.step}};
}

}  // namespace bottega::engine
