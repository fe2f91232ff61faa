#include "core/campaign/routes.hpp"

#include "core/landing/route.hpp"

namespace bottega::campaign {
namespace {

Strings FloorsOf(const StepRule& rule) {
  Strings floors;
  for (const std::string& entry : rule.verify) AddMissing(floors, {FloorFor(entry)});
  // Three of the manifest's checks run as the step's evidence, or in one of its later parts.
  for (const char* later :
       {predicate::kDecisionsApplied, predicate::kFanOutRecorded, predicate::kLandedOnTarget})
    std::erase(floors, later);
  if (rule.product == Product::kCode) proof::AddFloorsOfAllWork(floors);
  if (rule.product == Product::kVerdict) floors.emplace_back(proof::kFindings);
  return floors;
}

Strings SignalsOf(const StepRule& rule, RouteKind route) {
  if (rule.product == Product::kVerdict) return {engine::kReady, engine::kNeedsWork};
  if (!rule.product) return {};
  return rule.splits && route == RouteKind::kLeaf ? Strings{kCompound, kBlocked}
                                                  : Strings{kBlocked};
}

engine::Step MainPart(const std::string& name, const StepRule& rule, RouteKind route) {
  engine::Step step{.name = name, .signals = SignalsOf(rule, route), .gate = rule.gate.has_value()};
  if (rule.Verifies(predicate::kDecisionsApplied)) step.evidence = {predicate::kDecisionsApplied};
  if (rule.product) step.roles = {name};
  if (rule.product == Product::kCode) step.action = landing::kCommitAction;
  step.floors = FloorsOf(rule);
  const std::string& mender = rule.on_refusal.empty() ? name : rule.on_refusal;
  step.edges = {{engine::kNeedsWork, mender, name, stop::kAttemptsExhausted}};
  return step;
}

engine::Step CompoundPart(const Manifest& manifest, const engine::Step& main, bool needs_ruling) {
  engine::Step step{.name = engine::StepAt(main.name, kCompound),
                    .floors = main.floors,
                    .gate = main.gate || needs_ruling,
                    .edges = main.edges,
                    .detour = true};
  step.edges.push_back({engine::kReady, manifest.StepAfter(main.name, RouteKind::kCompound)});
  return step;
}

void AppendDelivery(engine::Route& route, const Manifest& manifest, const Shape& shape) {
  const engine::Step delivery = route.steps.back();
  landing::Terms terms{.stage = delivery.name};
  if (shape.has_tests) terms.floors_after_catching_up = {proof::kTests};
  for (const std::string& name : manifest.routes.leaf) {
    const StepRule& rule = manifest.steps.at(name);
    if (rule.product != Product::kCode && name != delivery.name) continue;
    AddMissing(terms.floors, FloorsOf(rule));
    for (const std::string& entry : rule.verify) {
      if (ParseVerification(entry).predicate == predicate::kCommand)
        AddMissing(terms.floors_after_catching_up, {FloorFor(entry)});
    }
    if (name != delivery.name)
      terms.reviews = {rule.gate ? name : manifest.StepAfter(name, RouteKind::kLeaf)};
  }
  terms.floors_on_target = terms.floors_after_catching_up;
  if (Has(terms.reviews, delivery.name) && !delivery.gate) terms.reviews.clear();
  landing::Append(route, shape.tail, terms);
}

/// `delegation` is the step at which the root waits for its children.
void AppendIntegration(engine::Route& route, engine::Route tail, const std::string& delegation) {
  const engine::Step integration = route.steps.back();
  if (tail.steps.empty()) return;
  // Move the step's checks into the tail, so that they run on the exact commit that is proposed.
  Strings& floors = std::ranges::find(tail.steps, landing::kFirstStep, &engine::Step::name)->floors;
  floors.insert(floors.begin(), integration.floors.begin(), integration.floors.end());
  route.steps.back().floors.clear();
  route.Append(std::move(tail), integration.name);
  std::ranges::find(route.steps, kMendAction, &engine::Step::action)->edges = {
      {engine::kReady, delegation}};
}

}  // namespace

std::string FloorFor(const std::string& entry) {
  const auto [name, argument] = ParseVerification(entry);
  if (name == predicate::kTestsPass) return proof::kTests;
  if (name == predicate::kBranchDiffers) return proof::kChange;
  return argument.empty() ? name : name + ": " + argument;
}

engine::Route Compile(const Manifest& manifest, Shape shape) {
  engine::Route route;
  const Strings& names = manifest.StepsOf(shape.route);
  const std::optional<Action> action = manifest.steps.at(names.back()).action;
  for (const std::string& name : names) {
    const StepRule& rule = manifest.steps.at(name);
    engine::Step main = MainPart(name, rule, shape.route);
    // A provisional pass is enough, since delivery runs these checks again.
    main.is_provisional = rule.product == Product::kCode && action == Action::kDeliver;
    route.steps.push_back(main);
    if (Has(main.signals, kCompound)) {
      route.steps.back().edges.push_back({kCompound, engine::StepAt(name, kCompound)});
      route.steps.push_back(CompoundPart(manifest, main, shape.splits_by_ruling));
    }
    if (rule.product == Product::kChildren) {
      route.steps.push_back({.name = engine::StepAt(name, kFanOut),
                             .action = kFanOut,
                             .floors = {predicate::kFanOutRecorded}});
    }
  }
  // With no test_cmd, drop the tail's own test check. Tests that the manifest asks for stay.
  if (!shape.has_tests) shape.tail.RemoveFloor(proof::kTests);
  if (action == Action::kDeliver) AppendDelivery(route, manifest, shape);
  if (action == Action::kIntegrate)
    AppendIntegration(route, shape.tail, manifest.StepAfterFanOut(shape.route));

  for (engine::Step& step : route.steps) {
    if (shape.route != RouteKind::kLeaf || !manifest.HoldsCodeAt(engine::StageOf(step.name)))
      step.subject = engine::Subject::kNone;
  }
  // The first try is the work itself.
  route.AllowTries(manifest.max_attempts + 1, landing::kFixes);
  route.AllowTries(manifest.max_attempts);
  return route;
}

}  // namespace bottega::campaign
