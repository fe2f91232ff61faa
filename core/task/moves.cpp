#include "core/task/moves.hpp"

#include "core/dispatch/assess.hpp"
#include "core/engine/engine.hpp"
#include "core/node/steering.hpp"

namespace bottega::task {
namespace {

bool NeedsNoDecision(const State& state, const engine::Stop& stop) {
  const std::optional<double>& own_budget = state.created.orders.budget_usd;
  if (stop.reason == engine::kBudgetReached) return !own_budget || state.cost_usd < own_budget;
  return Has(
      Strings{stop::kInterrupted, stop::kRateLimited, kPaused, kFeedback, kSynced, kUnseenNote},
      stop.reason);
}

}  // namespace

Move MoveFor(const State& state, bool lifts_stops) {
  const Orders& orders = state.created.orders;
  if (state.only_reviews()) return Move::kNone;
  if (const auto stop = state.stop()) {
    if (!lifts_stops || !NeedsNoDecision(state, *stop)) return Move::kNone;
    if (state.approval) return Move::kResume;
    return orders.is_quick ? Move::kApprove : Move::kPlan;
  }
  switch (state.phase()) {
    case Phase::kNew:
      return orders.is_quick ? Move::kApprove : Move::kPlan;
    case Phase::kPlanning:
      return Move::kPlan;
    case Phase::kPlanned:
      return orders.approves ? Move::kApprove : Move::kNone;
    case Phase::kApproved:
    case Phase::kRunning:
      return Move::kRun;
    case Phase::kDone: {
      const bool is_pushed =
          state.pull && state.pull->tree == state.tree && state.feedback.text.empty();
      const bool is_proved = state.position.finished == state.tree;
      return (orders.opens_pull_request || state.pull) && is_proved && !is_pushed ? Move::kPropose
                                                                                  : Move::kNone;
    }
    default:
      return Move::kNone;
  }
}

}  // namespace bottega::task
