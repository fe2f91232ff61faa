// One scenario on the engine, from red to merged.
#pragma once

#include "core/atdd/scenario_floors.hpp"
#include "core/landing/delivery.hpp"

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

class ScenarioNode : private NodeHome, private Requirements {
 public:
  /// `merges`: bottega merges the scenario, rather than a person.
  ScenarioNode(Execution& execution, const std::string& slug, bool merges);

  Node& node() { return node_; }
  const Node& node() const { return node_; }
  const ScenarioState& state() const { return state_; }
  /// Gives the scenario fresh attempts, at `step`.
  void StartAt(const std::string& step);
  bool WasMerged() const { return delivery_->WasMerged(); }

  /// specs/<slug>/.cycles/<issue>, from the repository's root.
  std::string CycleFolder() const;

  void Store(const NodeEvent& event) override;

 private:
  const Progress& progress() const override { return state_; }
  Placement placement() override { return story_.PlacementOf(state_); }
  Briefing Brief(const std::string& role) override;
  void TakeProduct(const Receipt& receipt, const fs::path& run_dir,
                   engine::WorkFinished& finished) override;
  void CompleteInput(proof::FloorInput& input) override;

  void AddOwnFloors();
  ActionResult Begin();
  std::optional<ActionResult> Adopt(const sdk::Pull& pull, const std::string& tip);
  void CloseIssue();

  ScenarioFloors Floors(const proof::FloorInput& input) {
    return {story_, state_, input, input.plan()};
  }
  engine::Proof CheckRed(const proof::FloorInput& input);

  std::string Material();
  Shipment shipment() const;
  ShipmentText TextToShip() const;
  std::string Digest() const;
  void RecordOwn(const ScenarioEvent& event) { story_.folder().Record(node_.spec().label, event); }
  void LogLanding(const std::string& line) const;

  Execution& execution_;
  Story& story_;
  const ScenarioState& state_;
  Node node_;
  std::unique_ptr<Delivery> delivery_;
};

}  // namespace bottega::atdd
