#include <bottega/json.hpp>
#include <fmt/core.h>

#include "core/campaign/manifest.hpp"

namespace bottega::campaign {
namespace {

using Fault = std::optional<std::string>;

constexpr int kMostAttempts = 100;
constexpr std::size_t kLongestStepName = 40;

/// The steps on which a predicate may be used. `needs` describes them in an error message.
struct Scope {
  bool (*fits)(const StepRule&);
  const char* needs;
};

const std::map<std::string, Scope>& Predicates() {
  using namespace predicate;
  const Scope anywhere{[](const StepRule&) { return true; }, ""};
  const Scope code{[](const StepRule& rule) { return rule.product == Product::kCode; },
                   R"("product": "code")"};
  static const std::map<std::string, Scope> predicates{
      {kFileExists, anywhere},
      {kCommand, anywhere},
      {kDecisionsApplied, anywhere},
      {kTestsPass, anywhere},
      {kBranchDiffers, code},
      {kChildrenTerminal, anywhere},
      {kChildrenLanded, anywhere},
      {kFanOutRecorded,
       {[](const StepRule& rule) { return rule.product == Product::kChildren; },
        R"("product": "children")"}},
      {kReviewVerdicts,
       {[](const StepRule& rule) { return rule.product == Product::kVerdict; },
        R"("product": "verdict")"}},
      {kLandedOnTarget,
       {[](const StepRule& rule) { return rule.action.has_value(); }, R"(an "action")"}}};
  return predicates;
}

bool StaysInRepository(const fs::path& path) {
  return path.is_relative() && std::ranges::count(path, fs::path("..")) == 0;
}

Fault FaultInEntry(const StepRule& rule, const std::string& entry) {
  const auto [name, argument] = ParseVerification(entry);
  const auto known = Predicates().find(name);
  if (known == Predicates().end()) {
    Strings names;
    for (const auto& [other, scope] : Predicates()) names.push_back(other);
    return fmt::format(R"(has the unknown predicate "{}"; did you mean "{}"?)", name,
                       Nearest(name, names));
  }
  if (!known->second.fits(rule)) return fmt::format("needs {} for {}", known->second.needs, name);
  if (name == predicate::kCommand)
    return argument.empty() ? Fault(R"(needs a shell line, as in "command: make lint")") : Fault();
  if (name != predicate::kFileExists)
    return argument.empty() ? Fault() : fmt::format("gives {} an argument; it takes none", name);
  if (argument.empty() && rule.product != Product::kDocument)
    return R"(writes no document, so it needs a path, as in "file_exists: README.md")";
  if (!StaysInRepository(argument)) return "names a path outside the repository: " + argument;
  return std::nullopt;
}

Fault FaultInStep(const std::string& name, const StepRule& rule) {
  // Reserved: bottega uses these names for its own documents, workers and budgets.
  const Strings taken{
      kBriefDocument, kPrpDocument, kFeedbackDocument,   kInterviewDocument, kFinalReviewDocument,
      "commit",       "fan-out",    "apply-pr-feedback", "changes",          "merges"};
  if (name.empty() || Slug(name, kLongestStepName) != name)
    return fmt::format("needs a name of at most {} lowercase letters, digits and hyphens",
                       kLongestStepName);
  if (Has(taken, name)) return "has a name that bottega keeps for itself";
  if (rule.verify.empty() && !rule.gate) return "has neither a floor (\"verify\") nor a gate";
  const bool has_agent = !rule.command.empty();
  if (has_agent != rule.product.has_value() || has_agent == rule.role.empty())
    return R"(needs all of "command", "role" and "product", or none)";
  if (has_agent && rule.action) return R"(has both a "command" and an "action")";
  if (!StaysInRepository(rule.command)) return "names a prompt outside the repository";
  if (rule.splits && rule.product != Product::kDocument)
    return R"(needs "product": "document" for "splits")";
  if (rule.action && !rule.Verifies(predicate::kLandedOnTarget))
    return "needs landed_on_target, which alone settles its action";
  for (const std::string& entry : rule.verify) {
    if (Fault fault = FaultInEntry(rule, entry)) return fault;
  }
  return std::nullopt;
}

bool HasJudgedCode(const Manifest& manifest, const Strings& steps) {
  bool has_code = false;
  for (const std::string& name : steps) {
    const StepRule& rule = manifest.steps.at(name);
    has_code = has_code || rule.product == Product::kCode;
    if (has_code && (rule.gate || rule.product == Product::kVerdict)) return true;
  }
  return false;
}

/// Whether a node that splits at `step` meets no leaf step before its children are filed. Until
/// then, only its step shows that it has left the leaf route.
bool LeavesLeafRouteAfter(const Manifest& manifest, std::string step) {
  for (;;) {
    step = manifest.StepAfter(step, RouteKind::kCompound);
    if (step.empty() || Has(manifest.routes.leaf, step)) return false;
    if (manifest.steps.at(step).product == Product::kChildren) return true;
  }
}

/// Checks the position of the step `name`. `earlier` are the steps before it on the route.
Fault FaultInPlace(const Manifest& manifest, RouteKind route, const std::string& name,
                   const Strings& earlier) {
  if (!manifest.steps.contains(name)) return R"(is not among the "steps")";
  if (Has(earlier, name)) return "stands twice";
  const StepRule& rule = manifest.steps.at(name);
  const bool is_split = std::ranges::any_of(earlier, [&](const std::string& step) {
    return manifest.steps.at(step).product == Product::kChildren;
  });
  const bool is_about_children = rule.action == Action::kIntegrate ||
                                 rule.Verifies(predicate::kChildrenTerminal) ||
                                 rule.Verifies(predicate::kChildrenLanded);
  if (is_about_children && !is_split) return "needs an earlier step that makes children";
  if (rule.product == Product::kChildren && (is_split || route == RouteKind::kLeaf))
    return "makes children, which a container does once and a leaf never";
  if ((rule.product == Product::kCode || rule.action == Action::kDeliver) &&
      route != RouteKind::kLeaf)
    return "is about code, which only a leaf has";
  if (rule.product == Product::kCode && HasJudgedCode(manifest, earlier))
    return "makes code after a review or a gate that would never see it; put it before them";
  if (rule.action && name != manifest.StepsOf(route).back()) return "must come last";
  if (!rule.replaces.empty() && !Has(earlier, rule.replaces))
    return R"(needs an earlier step as its "replaces")";
  if (rule.on_refusal.empty() || rule.on_refusal == name) return std::nullopt;
  if (!Has(earlier, rule.on_refusal)) return R"(needs an earlier step as its "on_refusal")";
  return is_split ? Fault(R"(cannot have an "on_refusal" once the children are filed)") : Fault();
}

Fault FaultInWhole(const Manifest& manifest, RouteKind route) {
  const Strings& names = manifest.StepsOf(route);
  if (names.empty()) return "has no step";
  if (route != RouteKind::kLeaf) {
    const bool awaits = std::ranges::any_of(names, [&](const std::string& step) {
      return manifest.steps.at(step).Verifies(predicate::kChildrenTerminal);
    });
    return awaits ? Fault() : "needs a step that makes children, then one with children_terminal";
  }
  const bool has_code = !manifest.StepMaking(Product::kCode, route).empty();
  if (has_code != (manifest.steps.at(names.back()).action == Action::kDeliver))
    return R"(needs both a step that makes code and a last one with "action": "deliver")";
  for (const std::string& name : names) {
    if (!manifest.steps.at(name).splits) continue;
    if (manifest.HoldsCodeAt(name) || !LeavesLeafRouteAfter(manifest, name)) {
      return fmt::format(
          "splits at {}, which must come before any code, and be followed on the compound route "
          "only by steps that a leaf lacks, up to the one that makes children",
          name);
    }
  }
  return std::nullopt;
}

Fault FaultInRoute(const Manifest& manifest, RouteKind route) {
  const std::string title = fmt::format("the {} route", sdk::NameOf(route));
  Strings earlier;
  for (const std::string& name : manifest.StepsOf(route)) {
    if (const Fault fault = FaultInPlace(manifest, route, name, earlier))
      return fmt::format("on {}, the step \"{}\" {}", title, name, *fault);
    earlier.push_back(name);
  }
  const Fault fault = FaultInWhole(manifest, route);
  return fault ? Fault(title + " " + *fault) : Fault();
}

}  // namespace

std::optional<std::string> FaultIn(const Manifest& manifest) {
  if (manifest.max_attempts < 1 || manifest.max_attempts > kMostAttempts)
    return fmt::format("\"max_attempts\" must be from 1 to {}", kMostAttempts);
  if (manifest.discovery.max_entries_per_tree < 0)
    return "\"discovery.max_entries_per_tree\" must be 0 or more";
  for (const auto& [name, rule] : manifest.steps) {
    if (const Fault fault = FaultInStep(name, rule))
      return fmt::format("the step \"{}\" {}", name, *fault);
  }
  for (const RouteKind route : {RouteKind::kRoot, RouteKind::kCompound, RouteKind::kLeaf}) {
    if (Fault fault = FaultInRoute(manifest, route)) return fault;
  }
  return std::nullopt;
}

}  // namespace bottega::campaign
