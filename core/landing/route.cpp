#include "core/landing/route.hpp"

namespace bottega::landing {
namespace {

/// Conflicts stay first: the other floors would make no sense of them.
void Require(engine::Step& step, Strings floors) {
  std::erase(floors, proof::kConflicts);
  std::erase_if(step.floors, [&](const std::string& floor) { return Has(floors, floor); });
  step.floors.insert(step.floors.begin() + 1, floors.begin(), floors.end());
}

/// A note sends the node back from any step between the review and the merge.
void SendNotesTo(const std::string& review, engine::Route& route, const std::string& stage) {
  const auto first =
      std::ranges::find(route.steps, engine::StepAt(stage, kReviewedStep), &engine::Step::name);
  for (auto step = first; step != route.steps.end(); ++step) {
    if (!IsMending(*step) && !step->is_final) step->on_note = review;
  }
}

}  // namespace

void Append(engine::Route& route, engine::Route tail, const Terms& terms) {
  for (engine::Step& step : tail.steps) {
    if (step.name == kFirstStep) Require(step, terms.floors);
    if (step.name == kCatchUpStep) Require(step, terms.floors_after_catching_up);
  }
  if (!terms.reviewers.empty()) {
    // An objection goes the way of a floor's refusal.
    tail.steps.push_back(
        {.name = "review",
         .stands_on = kFirstStep,
         .roles = terms.reviewers,
         .signals = {engine::kReady, engine::kNeedsWork},
         .edges = {{engine::kReady, kReviewedStep}, tail.Find(kFirstStep)->edges.at(0)},
         .detour = true});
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

bool IsMending(const engine::Step& step) {
  return step.detour && !Has(Strings{kCatchUpStep, kUpdateStep}, engine::PartOf(step.name));
}

bool IsAfterMerge(const std::string& step) {
  return Has(Strings{kLandedStep, kClearAction}, engine::PartOf(step));
}

void LapseProofs(Node& node) {
  node.Store(ProofsLapsed{});
  const engine::Position& position = node.position();
  const engine::Step* step = node.route().Find(position.step);
  if (step == nullptr || IsMending(*step) || engine::PartOf(step->name).empty()) return;
  if (position.parked || position.finished || IsAfterMerge(step->name)) return;
  const std::string proof = engine::StepAt(engine::StageOf(step->name), kFirstStep);
  if (node.route().Find(proof) != nullptr) node.Store(engine::Resumed{.step = proof});
}

}  // namespace bottega::landing
