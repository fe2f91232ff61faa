// One scenario on the engine, from red to merged.
#pragma once

#include "core/atdd/scenario_floors.hpp"
#include "core/runner/lander.hpp"

namespace bottega::atdd {

/// scenario.json, then landing.json, fitted to the story's settings.
engine::Route ScenarioRoute(const Paths& paths, const Settings& settings);

/// What the scenarios of one run share.
struct Execution {
  Story& story;
  const Spec& spec;
  engine::Route route;

  /// Held while the suite runs on an integration tip, so that it runs there once.
  std::mutex baseline_mutex;
  std::vector<engine::FloorChecked> baselines;
};

class ScenarioNode : public CrewNode {
 public:
  /// `merges`: bottega merges it, rather than a person.
  ScenarioNode(Execution& execution, const std::string& slug, bool merges);

  const ScenarioState& state() const { return state_; }
  /// Gives it fresh attempts, at `step`.
  void StartAt(const std::string& step);
  bool WasMerged() { return state_.pull && lander().WasMerged(); }
  /// specs/<slug>/.cycles/<issue>, from the repository's root.
  std::string CycleFolder() const;
  /// Where a reviewer's report is in it.
  std::string ReportOf(const engine::WorkFinished& run) const;

  const engine::Route& route() const override { return execution_.route; }
  const Progress& progress() const override { return state_; }
  void Store(const NodeEvent& event) override;
  Placement placement() override;
  engine::FloorChecked Check(const std::string& floor) override;

 private:
  std::string BaseBranch() override { return integration_branch_; }
  std::string Subject() override;
  Briefing Brief(const std::string& role) override;
  void TakeProduct(const fs::path& run_dir, engine::WorkFinished& finished) override;
  Acted Act(const std::string& action) override;
  std::string Lane() override { return integration_branch_; }

  Acted Begin();
  std::optional<Acted> Adopt(const sdk::Pull& pull, const std::string& tip);
  void CloseIssue();
  ScenarioFloors Floors();
  engine::FloorChecked CheckBaseline();
  std::string Material();
  std::string PullBody() const;
  std::string Digest() const;
  void RecordOwn(const ScenarioEvent& event) { story_.store().Record(label(), event); }
  void LogLanding(const std::string& line) const;

  Execution& execution_;
  Story& story_;
  const ScenarioState& state_;
  std::string integration_branch_;
  bool merges_;
  std::optional<Lander> lander_;
  Lander& lander();
};

}  // namespace bottega::atdd
