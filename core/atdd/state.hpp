// A story's state, built by replaying its journal. Nothing here touches the disk.
#pragma once

#include <set>

#include "core/atdd/events.hpp"
#include "core/engine/route.hpp"
#include "core/node/next_move.hpp"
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
inline constexpr int kAttempts = 3;

struct ScenarioState : Progress {
  FiledScenario filed;
  std::string branch;
  std::string local_branch;
  TestsWritten tests;
  Strings former_tests;                    ///< The test files of an earlier, merged version.
  proof::Disclosure earlier_merges;        ///< The findings of earlier, merged versions.
  std::string start_tree;                  ///< The tree before the first agent run.
  std::vector<engine::WorkFinished> runs;  ///< The agent runs since then that did not fail.
  std::optional<Escalated> escalation;
  std::string escalated_at;
  bool is_requeued = false;  ///< The scenario is to start over, and has not begun again yet.
  std::set<std::int64_t> abandoned_pulls;
  int escalations = 0;
  std::string updated_at;

  void Apply(const ScenarioEvent& event, const std::string& time);

  bool is_merged() const { return position.finished.has_value(); }
  bool is_landing() const { return engine::StageOf(position.step) == kLandingStage; }
  bool is_settled() const { return is_merged() || escalation; }
  /// Parked for a reason that is the scenario's own, as opposed to one that stops the run.
  bool needs_escalation() const;
  /// Parked because the suite fails, or cannot start, on the branch that the scenario was cut from.
  bool awaits_sound_base() const;
  /// The command that moves the scenario on. `story` is the name of its story.
  std::string NextCommand(const std::string& story) const;
  /// "red", "green", "auto-merge" or "merged".
  std::string phase() const;
  /// "pending", "in_progress", "merged" or "escalated".
  std::string status() const;
};

/// The next command for a story that has this need or stop.
Move NextMoveOfStory(Need need, const std::optional<engine::Stop>& stop = {});

/// The inherited Progress is that of the spec stage.
struct State : Progress {
  std::optional<Opened> opened;
  Told told;
  std::set<std::string> redo;
  std::string spec_advice;  ///< The reviewer's signal, and its reason.
  std::string approved_sha256;
  std::optional<Filed> filed;
  Frozen settings;                                 ///< Empty until the scenarios begin.
  std::map<std::string, ScenarioState> scenarios;  ///< Includes those dropped from the spec.
  std::optional<Presented> final_pull;
  bool is_removed = false;
  std::string updated_at;

  void Apply(const StoryEvent& event, const std::string& time);

  /// The scenarios of the current spec, in the order in which they run.
  std::vector<const ScenarioState*> InOrder() const;
  /// The slugs of the merged scenarios that would start over under the new `spec`.
  Strings MergedThatChange(const std::vector<Scenario>& spec) const;
  std::optional<double> total_cost_usd() const;
};

}  // namespace bottega::atdd
