#include "core/landing/route.hpp"

namespace bottega::landing {
namespace {

/// Puts `floors` first in `own`, but after the conflicts check: other checks need resolved files.
void Require(Strings& own, Strings floors) {
  std::erase(floors, proof::kConflicts);
  std::erase_if(own, [&](const std::string& floor) { return Has(floors, floor); });
  const auto place =
      std::ranges::find_if(own, [](const auto& floor) { return floor != proof::kConflicts; });
  own.insert(place, floors.begin(), floors.end());
}

/// Makes a person's note send the node back to `review` from any step between review and merge.
void SendNotesTo(const std::string& review, engine::Route& route, const std::string& stage) {
  const auto first =
      std::ranges::find(route.steps, engine::StepAt(stage, kReviewedStep), &engine::Step::name);
  for (auto step = first; step != route.steps.end(); ++step) {
    if (!step->mends && !step->is_final) step->on_note = review;
  }
}

}  // namespace

void Append(engine::Route& route, engine::Route tail, const Terms& terms) {
  for (engine::Step& step : tail.steps) {
    if (step.name == kFirstStep) Require(step.floors, terms.floors);
    if (step.name == kCatchUpStep) Require(step.floors, terms.floors_after_catching_up);
    if (step.name == kQueueStep) Require(step.floors_on_target, terms.floors_on_target);
  }
  if (!terms.reviewers.empty()) {
    // A reviewer's objection follows the same edge as a failed check.
    const engine::Edge objection =
        *std::ranges::find(tail.Find(kFirstStep)->edges, engine::kNeedsWork, &engine::Edge::on);
    tail.steps.push_back({.name = "review",
                          .stands_on = kFirstStep,
                          .roles = terms.reviewers,
                          .signals = {engine::kReady, engine::kNeedsWork},
                          .edges = {{engine::kReady, kReviewedStep}, objection},
                          .detour = true,
                          .mends = true});
  }
  const std::string review =
      terms.reviewers.empty() ? route.LastReview() : engine::StepAt(terms.stage, "review");
  route.Append(std::move(tail), terms.stage);
  SendNotesTo(review, route, terms.stage);
  if (terms.reviews.empty()) return;
  engine::Step& reviewed = *std::ranges::find(
      route.steps, engine::StepAt(terms.stage, kReviewedStep), &engine::Step::name);
  reviewed.stands_on = terms.reviewers.empty() ? terms.reviews.front() : review;
  reviewed.or_stands_on = terms.reviews;
}

bool IsAfterMerge(const std::string& step) {
  return Has(Strings{kLandedStep, kClearAction}, engine::PartOf(step));
}

void LapseProofs(Node& node) {
  node.Store(ProofsLapsed{});
  const engine::Position& position = node.position();
  const engine::Step& step = node.step();
  if (step.mends || step.is_final || engine::PartOf(step.name).empty() || position.parked ||
      position.finished)
    return;
  const std::string proof = engine::StepAt(engine::StageOf(step.name), kFirstStep);
  if (node.route().Find(proof) != nullptr) node.Store(engine::Resumed{.step = proof});
}

}  // namespace bottega::landing
