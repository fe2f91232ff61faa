#include "core/atdd/execute.hpp"

#include "core/atdd/escalation.hpp"
#include "core/atdd/sync.hpp"
#include "core/system/json_file.hpp"

namespace bottega::atdd {
namespace {

std::string LandingStep(const char* name) { return engine::StepAt(kLandingStage, name); }

Frozen ProvingSettingsOf(Story& story) {
  Frozen settings = ProvingSettings(story.run().settings());
  settings["paths.tests"] = sdk::Encode(story.pipeline().paths.tests);
  return settings;
}

/// Before any agent has worked, and after a command that could not start, a person mends them.
bool MayChangeSettingsFreely(const State& state) {
  bool has_work = false;
  for (const auto& [slug, scenario] : state.scenarios) {
    const auto& parked = scenario.position.parked;
    if (parked && parked->stop.reason == engine::kFloorEscalated) return true;
    has_work = has_work || scenario.cost_usd || !scenario.last_runs.empty() || scenario.pull ||
               !scenario.position.unfinished.empty();
  }
  return !has_work;
}

class Scenarios : public NodeSet {
 public:
  Scenarios(Story& story, const Spec& spec, const ExecuteOptions& options)
      : story_(story),
        options_(options),
        execution_{story, spec, ScenarioRoute(story.context().paths, story.run().settings())} {
    for (const ScenarioState* scenario : story.state().InOrder()) {
      const std::string& slug = scenario->filed.slug;
      nodes_.try_emplace(slug, execution_, slug,
                         options.auto_merge || Has(options.merge_anyway, slug));
    }
  }

  /// Corrects each scenario by what happened on the forge, and lifts what stopped an earlier run.
  void Reconcile() {
    std::set<std::string> closed;
    for (const sdk::Issue& issue : story_.tracker().List(story_.Labels())) {
      if (issue.closed) closed.insert(issue.id);
    }
    for (auto& [slug, node] : nodes_) {
      if (node.state().is_merged()) continue;
      if (node.state().escalation) ListEscalation(story_, node.state());
      if (TakeMerge(node)) continue;
      Redo(node);
      ReconcileOne(node, closed.contains(node.state().filed.issue.id));
      Escalate(story_, node);
    }
    if (suite_was_red_) TakeInTrunk(story_);  // Where the person will have mended it.
  }

  void FreezeSettings() {
    const Frozen& frozen = story_.state().settings;
    const Frozen now = ProvingSettingsOf(story_);
    if (frozen == now) return;
    if (!frozen.empty()) {
      for (auto& [slug, node] : nodes_) {
        if (!node.state().is_settled() && !node.position().step.empty()) landing::LapseProofs(node);
      }
      story_.folder().Record(ProofsLapsed{});
    }
    story_.folder().Record(SettingsFrozen{now});
  }

  void CheckRoles() {
    if (options_.only_reconciles || Due().empty()) return;
    story_.repository().RequireIdentity();
    story_.CheckRoles(execution_.route, std::bind_front(DutyIn, execution_.route));
  }

  Strings Due() override {
    const auto lock = story_.folder().Lock();
    Strings due;
    for (const ScenarioState* scenario : story_.state().InOrder()) {
      const std::string& slug = scenario->filed.slug;
      if (scenario->is_settled() || stopped_.contains(slug)) continue;
      if (scenario->position.step.empty() &&
          story_.run().steering().StopOf(nodes_.at(slug).lineage()))
        continue;
      const bool is_only_landing = landing::IsAfterMerge(scenario->position.step);
      const bool waits_its_turn =
          options_.only_reconciles || (options_.mode == Mode::kSequential && has_earlier(due));
      if (!resting_.contains(slug) && (is_only_landing || !waits_its_turn)) due.push_back(slug);
    }
    return due;
  }

  TurnEnd TakeTurn(const std::string& slug, const std::string& lane) override {
    ScenarioNode& node = nodes_.at(slug);
    if (node.position().step.empty()) node.StartAt(kBeginStep);
    TurnEnd end = node.TakeTurn(lane);
    if (end.goes_on) return end;
    Escalate(story_, node);
    const auto& parked = node.position().parked;
    const bool was_stopped = parked && IsPersonsStop(parked->stop);
    if (parked && !node.state().escalation && !was_stopped) story_.run().Halt();
    const auto lock = story_.folder().Lock();
    if (!node.state().is_settled()) (was_stopped ? stopped_ : resting_).insert(slug);
    return end;
  }

 private:
  bool has_earlier(const Strings& due) const { return !due.empty() || !resting_.empty(); }

  void Redo(ScenarioNode& node) {
    const ScenarioState& scenario = node.state();
    const std::string& phase = options_.redo_phase;
    if (phase == kRed && !scenario.position.step.empty()) {
      story_.folder().Record(scenario.filed.slug, Requeued{});
    } else if (phase == kGreen && scenario.phase() != kRed) {
      node.StartAt(kGreen);
    } else if (phase == "auto-merge" && scenario.phase() == phase) {
      node.StartAt(LandingStep(landing::kFirstStep));
    }
  }

  /// Whether its pull request is merged, by whomever.
  bool TakeMerge(ScenarioNode& node) {
    const ScenarioState& scenario = node.state();
    if (landing::IsAfterMerge(scenario.position.step) && !scenario.position.parked) return true;
    if (!node.WasMerged()) return false;
    node.Store(engine::Resumed{.step = LandingStep(landing::kLandedStep)});
    return true;
  }

  void ReconcileOne(ScenarioNode& node, bool is_issue_closed) {
    const ScenarioState& scenario = node.state();
    const engine::Position& position = scenario.position;
    if (scenario.escalation || scenario.needs_escalation() || landing::IsAfterMerge(position.step))
      return;
    if (is_issue_closed && !position.step.empty() && position.step != kBeginStep) {
      return node.Store(engine::Parked{.stop = {kIssueClosed, "its issue was closed by hand"}});
    }
    // In a version 1 journal, a fix may have got past the proof with no review.
    const engine::Step* step = node.route().Find(position.step);
    if (scenario.is_landing() && step != nullptr && !landing::IsMending(*step) &&
        !position.passed.contains(LandingStep(landing::kReviewedStep)))
      return node.Store(engine::Resumed{.step = LandingStep(landing::kFirstStep)});
    if (!position.parked) return;
    const bool is_at_baseline = position.step == kBaselineStep;
    suite_was_red_ = suite_was_red_ || is_at_baseline;
    node.Store(engine::Resumed{.step = is_at_baseline ? kBeginStep : ""});
  }

  Story& story_;
  const ExecuteOptions& options_;
  Execution execution_;
  std::map<std::string, ScenarioNode> nodes_;
  std::set<std::string> resting_;  ///< Under the store's lock.
  std::set<std::string> stopped_;  ///< By a person. Unlike the resting ones, they hold up no other.
  bool suite_was_red_ = false;
};

}  // namespace

void RequireSettingsAgreed(Story& story) {
  const State& state = story.state();
  const Frozen now = ProvingSettingsOf(story);
  if (state.settings.empty() || state.settings == now || MayChangeSettingsFreely(state)) return;
  RequireConsent(story.run().policy().takes_new_settings, "the story " + story.slug(),
                 state.settings, now);
}

void Execute(Story& story, const Spec& spec, const ExecuteOptions& options) {
  RequireSafeIntegrationBranch(story, story.state().filed->integration_branch);
  Scenarios scenarios(story, spec, options);
  scenarios.Reconcile();
  scenarios.FreezeSettings();
  scenarios.CheckRoles();
  Schedule(scenarios, story.run());
}

}  // namespace bottega::atdd
