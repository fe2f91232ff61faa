#include "core/campaign/routes.hpp"

#include "core/floors/change.hpp"
#include "core/runner/lander.hpp"

namespace bottega::campaign {
namespace {

/// The engine's name for the floor. Those that landing knows too keep landing's.
std::string FloorFor(const std::string& entry) {
  const auto [name, argument] = ParseVerification(entry);
  if (name == predicate::kTestsPass) return floors::kTests;
  if (name == predicate::kBranchDiffers) return floors::kChange;
  return argument.empty() ? name : name + ": " + argument;
}

void AddFloors(Strings& to, const Strings& floors) {
  for (const std::string& floor : floors) {
    if (!Has(to, floor)) to.push_back(floor);
  }
}

Strings FloorsOf(const StepRule& rule) {
  Strings floors;
  for (const std::string& entry : rule.verify) AddFloors(floors, {FloorFor(entry)});
  // These belong to the step's later parts.
  for (const char* later :
       {predicate::kDecisionsApplied, predicate::kFanOutRecorded, predicate::kLandedOnTarget})
    std::erase(floors, later);
  return floors;
}

Strings SignalsOf(const StepRule& rule, RouteKind route) {
  if (rule.product == Product::kVerdict) return {engine::kReady, engine::kNeedsWork};
  if (rule.product == Product::kCode) return {kBlocked};
  return rule.splits && route == RouteKind::kLeaf ? Strings{kCompound} : Strings{};
}

engine::Step MainPart(const std::string& name, const StepRule& rule, RouteKind route) {
  engine::Step step{.name = name, .signals = SignalsOf(rule, route), .gate = rule.gate.has_value()};
  if (rule.Verifies(predicate::kDecisionsApplied)) step.evidence = {predicate::kDecisionsApplied};
  if (rule.product) step.roles = {name};
  if (rule.product == Product::kCode) step.action = landing::kCommitStep;
  step.floors = FloorsOf(rule);
  const std::string& mender = rule.on_refusal.empty() ? name : rule.on_refusal;
  step.edges = {{engine::kNeedsWork, mender, name, kAttemptsExhausted}};
  return step;
}

engine::Step CompoundPart(const Manifest& manifest, const engine::Step& main, bool needs_ruling) {
  engine::Step step{.name = main.name + "/" + kCompound,
                    .floors = main.floors,
                    .gate = main.gate || needs_ruling,
                    .edges = main.edges,
                    .detour = true};
  step.edges.push_back({engine::kReady, manifest.StepAfter(main.name, RouteKind::kCompound)});
  return step;
}

/// Landing changes the work, so it holds it to the route's floors and reviews again.
void AppendDelivery(engine::Route& route, const Manifest& manifest, engine::Route tail) {
  const engine::Step delivery = route.steps.back();
  Strings floors;
  std::string first_judge;
  for (const std::string& name : manifest.routes.leaf) {
    if (manifest.steps.at(name).product != Product::kCode) continue;
    AddFloors(floors, FloorsOf(manifest.steps.at(name)));
    first_judge = manifest.steps.at(name).gate ? name : manifest.StepAfter(name, RouteKind::kLeaf);
  }
  AddFloors(floors, delivery.floors);
  Strings commands = floors;
  std::erase_if(commands,
                [](const auto& floor) { return !floor.starts_with(predicate::kCommand); });
  for (engine::Step& step : tail.steps) {
    if (step.name == landing::kFirstStep) AddFloors(step.floors, floors);
    if (Has(step.floors, floors::kFreshTests)) AddFloors(step.floors, commands);
  }

  const std::string prefix = delivery.name + "/";
  route.Append(std::move(tail), prefix);
  if (first_judge == delivery.name && !delivery.gate) return;
  const auto commit =
      std::ranges::find(route.steps, prefix + landing::kCommitStep, &engine::Step::name);
  route.steps.insert(commit, {.name = prefix + "reviewed", .stands_on = first_judge});
}

void AppendIntegration(engine::Route& route, engine::Route tail) {
  const engine::Step integration = route.steps.back();
  if (tail.steps.empty()) return;
  // They must hold for the very commit that is proposed.
  Strings& floors = tail.steps.front().floors;
  floors.insert(floors.begin(), integration.floors.begin(), integration.floors.end());
  route.steps.back().floors.clear();
  route.Append(std::move(tail), integration.name + "/");
}

}  // namespace

std::string StepOf(const std::string& engine_step) {
  return engine_step.substr(0, engine_step.find('/'));
}

std::string PartOf(const std::string& engine_step) {
  const std::size_t slash = engine_step.find('/');
  return slash == std::string::npos ? "" : engine_step.substr(slash + 1);
}

engine::Route Compile(const Manifest& manifest, Shape shape) {
  engine::Route route;
  const Strings& names = manifest.StepsOf(shape.route);
  for (const std::string& name : names) {
    const StepRule& rule = manifest.steps.at(name);
    const engine::Step main = MainPart(name, rule, shape.route);
    route.steps.push_back(main);
    if (Has(main.signals, kCompound)) {
      route.steps.back().edges.push_back({kCompound, name + "/" + kCompound});
      route.steps.push_back(CompoundPart(manifest, main, shape.splits_by_ruling));
    }
    if (rule.product == Product::kChildren) {
      route.steps.push_back({.name = name + "/" + kFanOut,
                             .action = kFanOut,
                             .floors = {predicate::kFanOutRecorded}});
    }
  }
  if (!shape.has_tests) {  // Only those that the manifest did not ask for are left out.
    shape.tail.RemoveFloor(floors::kTests);
    shape.tail.RemoveFloor(floors::kFreshTests);
  }
  const std::optional<Action> action = manifest.steps.at(names.back()).action;
  if (action == Action::kDeliver) AppendDelivery(route, manifest, std::move(shape.tail));
  if (action == Action::kIntegrate) AppendIntegration(route, std::move(shape.tail));
  return route;
}

}  // namespace bottega::campaign
