// One scenario on the engine, from red to merged.
#pragma once

#include "core/atdd/scenario_floors.hpp"
#include "core/landing/lander.hpp"

namespace bottega::atdd {

/// scenario.json, then landing.json, fitted to the story's settings.
engine::Route ScenarioRoute(const Paths& paths, const Settings& settings);

Duty DutyIn(const engine::Route& route, const std::string& role);

/// What the scenarios of one run share.
struct Execution {
  Story& story;
  const Spec& spec;
  engine::Route route;
};

class ScenarioNode : public Node {
 public:
  /// `merges`: bottega merges it, rather than a person.
  ScenarioNode(Execution& execution, const std::string& slug, bool merges);

  const ScenarioState& state() const { return state_; }
  /// Gives it fresh attempts, at `step`.
  void StartAt(const std::string& step);
  bool WasMerged() { return state_.pull && lander_.WasMerged(); }
  /// specs/<slug>/.cycles/<issue>, from the repository's root.
  std::string CycleFolder() const;
  /// Where a reviewer's report is in it.
  std::string ReportOf(const engine::WorkFinished& run) const;

  const Progress& progress() const override { return state_; }
  void Store(const NodeEvent& event) override;
  Placement placement() override;
  std::string Subject() override;
  proof::Trial trial() override;
  std::string Request() override;
  std::string ApprovedPlan() override;
  Lineage lineage() const override { return {directory(), story_.folder().directory()}; }
  std::string name() const override { return story_.slug() + "/" + label(); }
  std::string AuthorRole() const override { return state_.tests.was_delivered ? kRed : kGreen; }

 private:
  const NodeLock& lock() const override { return story_.lock(); }
  std::string BaseBranch() const override { return story_.state().filed->integration_branch; }
  Briefing Brief(const std::string& role) override;
  void TakeProduct(const fs::path& run_dir, engine::WorkFinished& finished) override;

  void AddOwnFloors();
  ActionResult Begin();
  std::optional<ActionResult> Adopt(const sdk::Pull& pull, const std::string& tip);
  void CloseIssue();
  ScenarioFloors Floors();
  engine::Proof CheckRed();
  std::string Material();
  Delivery delivery() const;
  std::string Digest() const;
  void RecordOwn(const ScenarioEvent& event) { story_.folder().Record(label(), event); }
  void LogLanding(const std::string& line) const;

  Execution& execution_;
  Story& story_;
  const ScenarioState& state_;
  Lander lander_;
};

}  // namespace bottega::atdd
