// A story's state is its journal, folded. Nothing here touches the disk.
#pragma once

#include <set>

#include "core/atdd/events.hpp"
#include "core/engine/route.hpp"
#include "core/node/progress.hpp"

namespace bottega::atdd {

/// The names in profiles/routes/story.json and scenario.json that the code needs.
inline constexpr const char* kImpactMap = "impact-map";
inline constexpr const char* kSpecGenerate = "spec-generate";
inline constexpr const char* kSpecReview = "spec-review";
inline constexpr const char* kBeginStep = "begin";
inline constexpr const char* kBaselineStep = "baseline";
inline constexpr const char* kRed = "red";
inline constexpr const char* kGreen = "green";
inline constexpr const char* kGreenReview = "review";
inline constexpr const char* kRedAttempts = "red_fidelity";
inline constexpr const char* kGreenAttempts = "green_review";
inline constexpr const char* kLandingStage = "land";
inline constexpr const char* kSuiteRed = "suite-red";
inline constexpr const char* kIssueClosed = "issue-closed";
inline constexpr int kAttempts = 3;

struct ScenarioState : Progress {
  FiledScenario filed;
  std::string branch;
  std::string local_branch;
  TestsWritten tests;
  Strings former_tests;                    ///< Of a version of it that was merged.
  proof::Disclosure earlier_merges;        ///< Of its work from before it started over.
  std::string start_tree;                  ///< Before its first dispatch.
  std::vector<engine::WorkFinished> runs;  ///< The good dispatches since then.
  std::optional<Escalated> escalation;
  std::string escalated_at;
  bool is_requeued = false;  ///< And not begun since.
  std::set<std::int64_t> abandoned_pulls;
  int escalations = 0;
  std::string updated_at;

  void Apply(const ScenarioEvent& event, const std::string& time);

  bool is_merged() const { return position.finished.has_value(); }
  bool is_landing() const { return engine::StageOf(position.step) == kLandingStage; }
  bool is_settled() const { return is_merged() || escalation; }
  /// Parked for a reason that is the scenario's own, as opposed to one that stops the run.
  bool needs_escalation() const;
  /// "red", "green", "auto-merge" or "merged".
  std::string phase() const;
  /// "pending", "in_progress", "merged" or "escalated".
  std::string status() const;
};

/// Its own progress is that of the spec stage.
struct State : Progress {
  std::optional<Opened> opened;
  Told told;
  std::set<std::string> redo;
  std::string spec_advice;  ///< The reviewer's signal, and its reason.
  std::string approved_sha256;
  std::optional<Filed> filed;
  Frozen settings;                                 ///< Empty until its scenarios begin.
  std::map<std::string, ScenarioState> scenarios;  ///< Also those that the spec has dropped.
  std::optional<Presented> final_pull;
  std::string updated_at;

  void Apply(const StoryEvent& event, const std::string& time);

  /// Those of the spec, in the order in which they run.
  std::vector<const ScenarioState*> InOrder() const;
  /// The merged scenarios that start over if these become the spec.
  Strings MergedThatChange(const std::vector<Scenario>& spec) const;
  std::optional<double> total_cost_usd() const;
};

}  // namespace bottega::atdd
