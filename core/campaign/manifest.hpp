// The process as data: profiles/pipeline.json, or a repository's .bottega/pipeline.json.
#pragma once

#include <map>
#include <optional>

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>

#include "core/config/paths.hpp"
#include "core/system/text.hpp"

namespace bottega::campaign {

BOOST_DEFINE_ENUM_CLASS(RouteKind, kRoot, kCompound, kLeaf)
/// What a step's agent makes.
BOOST_DEFINE_ENUM_CLASS(Product, kDocument, kChildren, kCode, kVerdict)
/// What bottega does itself, in a step that has no agent.
BOOST_DEFINE_ENUM_CLASS(Action, kDeliver, kIntegrate)
BOOST_DEFINE_ENUM_CLASS(Gate, kHuman)

namespace predicate {
inline constexpr const char* kFileExists = "file_exists";
inline constexpr const char* kDecisionsApplied = "decisions_applied";
inline constexpr const char* kFanOutRecorded = "fan_out_recorded";
inline constexpr const char* kChildrenTerminal = "children_terminal";
inline constexpr const char* kChildrenLanded = "children_landed";
inline constexpr const char* kBranchDiffers = "branch_differs";
inline constexpr const char* kTestsPass = "tests_pass";
inline constexpr const char* kReviewVerdicts = "review_verdicts";
inline constexpr const char* kLandedOnTarget = "landed_on_target";
inline constexpr const char* kCommand = "command";
}  // namespace predicate

/// Names of the documents that no step writes. A step's document is named after the step.
inline constexpr const char* kBriefDocument = "brief";
inline constexpr const char* kPrpDocument = "prp";
inline constexpr const char* kFeedbackDocument = "feedback";
inline constexpr const char* kInterviewDocument = "interview";
inline constexpr const char* kFinalReviewDocument = "final-review";

/// An entry of `verify`: "predicate", or "predicate: argument".
struct Verification {
  std::string predicate;
  std::string argument;
};
Verification ParseVerification(std::string_view entry);

struct StepRule {
  std::string command;  ///< A prompt's name, or a .md file of the repository.
  std::string role;     ///< The role whose profile the step's agent uses.
  std::optional<Product> product;
  std::optional<Action> action;
  Strings verify;
  std::optional<Gate> gate;
  std::string on_refusal;  ///< The step that fixes a failed check. By default, this step.
  bool splits = false;     ///< The agent may signal that the piece should be split.
  std::string replaces;    ///< An earlier step whose document is then hidden from later agents.

  bool Verifies(std::string_view predicate) const;
};
BOOST_DESCRIBE_STRUCT(StepRule, (),
                      (command, role, product, action, verify, gate, on_refusal, splits, replaces))

struct Routes {
  Strings root;
  Strings compound;
  Strings leaf;
};
BOOST_DESCRIBE_STRUCT(Routes, (), (root, compound, leaf))

struct DiscoveryRules {
  int max_entries_per_tree = 5;
  std::string parent;  ///< The issue under which agents file discoveries. Empty: they file none.
};
BOOST_DESCRIBE_STRUCT(DiscoveryRules, (), (max_entries_per_tree, parent))

struct Manifest {
  static constexpr int kVersion = 1;

  int schema_version = kVersion;
  Routes routes;
  std::map<std::string, StepRule> steps;
  int max_attempts = 3;
  DiscoveryRules discovery;
  std::string standing_ruling;

  const Strings& StepsOf(RouteKind route) const;
  /// The first step of the route that makes `product`; empty if none does.
  std::string StepMaking(Product product, RouteKind route) const;
  std::string CodeStep() const { return StepMaking(Product::kCode, RouteKind::kLeaf); }
  /// The step at which a node that already has its children starts.
  std::string StepAfterFanOut(RouteKind route) const {
    return StepAfter(StepMaking(Product::kChildren, route), route);
  }
  /// The step that follows `step` on the route. Empty after the last step.
  std::string StepAfter(const std::string& step, RouteKind route) const;
  /// Whether a node on the leaf route has code by the time that it is at `step`.
  bool HoldsCodeAt(const std::string& step) const;
};
BOOST_DESCRIBE_STRUCT(Manifest, (),
                      (schema_version, routes, steps, max_attempts, discovery, standing_ruling))

/// The repository's own manifest if it has one, or else the bundled default.
fs::path ManifestFile(const Paths& paths, const fs::path& checkout);

/// Refuses a manifest that could not run, or that would let a step pass unproved.
Manifest LoadManifest(const fs::path& file);

/// The first thing that is wrong with the manifest, if any.
std::optional<std::string> FaultIn(const Manifest& manifest);

}  // namespace bottega::campaign
