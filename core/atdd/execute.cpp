#include "core/atdd/execute.hpp"

#include "core/atdd/escalation.hpp"
#include "core/atdd/sync.hpp"

namespace bottega::atdd {
namespace {

std::string LandingStep(const char* name) { return engine::StepAt(kLandingStage, name); }

Frozen ProvingSettingsOf(Story& story) {
  Frozen settings = ProvingSettings(story.session().settings());
  settings["paths.tests"] = sdk::Encode(story.pipeline().paths.tests);
  return settings;
}

/// Settings may change without consent before any agent has run, or if a command could not start.
bool MayChangeSettingsFreely(const State& state) {
  bool has_work = false;
  for (const auto& [slug, scenario] : state.scenarios) {
    if (stop::Takes(scenario.position.stop(), stop::Cure::kFixSettings)) return true;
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
        execution_{story, spec, ScenarioRoute(story.context().paths, story.session().settings())} {
    for (const ScenarioState* scenario : story.state().InOrder()) {
      const std::string& slug = scenario->filed.slug;
      nodes_.try_emplace(slug, execution_, slug,
                         options.auto_merge || Has(options.merge_anyway, slug));
    }
  }

  /// Updates each scenario from the forge, and resumes those that an earlier run left stopped.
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
    if (suite_was_red_) TakeInTrunk(story_);  // The person may have fixed the tests on the trunk.
  }

  void FreezeSettings() {
    const Frozen& frozen = story_.state().settings;
    const Frozen now = ProvingSettingsOf(story_);
    if (frozen == now) return;
    if (!frozen.empty()) {
      for (auto& [slug, node] : nodes_) {
        if (!node.state().is_settled() && !node.state().position.step.empty())
          landing::LapseProofs(node.node());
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
          story_.session().steering().StopOf(nodes_.at(slug).node().spec().lineage))
        continue;
      const bool is_only_landing = nodes_.at(slug).node().step().is_final;
      const bool waits_its_turn =
          options_.only_reconciles || (options_.mode == Mode::kSequential && has_earlier(due));
      if (!resting_.contains(slug) && (is_only_landing || !waits_its_turn)) due.push_back(slug);
    }
    return due;
  }

  TurnEnd TakeTurn(const std::string& slug, const std::string& lane) override {
    ScenarioNode& node = nodes_.at(slug);
    if (node.state().position.step.empty()) node.StartAt(kBeginStep);
    TurnEnd end = node.node().TakeTurn(lane);
    if (end.goes_on) return end;
    Escalate(story_, node);
    const auto& parked = node.state().position.parked;
    const bool was_stopped = parked && stop::IsAskedFor(parked->stop);
    if (parked && !node.state().escalation && !was_stopped) story_.session().Halt();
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

  /// Whether the scenario's pull request is merged, by anyone. If so, moves it past the merge.
  bool TakeMerge(ScenarioNode& node) {
    const ScenarioState& scenario = node.state();
    if (node.node().step().is_final && !scenario.position.parked) return true;
    if (!node.WasMerged()) return false;
    node.Store(engine::Resumed{.step = LandingStep(landing::kLandedStep)});
    return true;
  }

  void ReconcileOne(ScenarioNode& node, bool is_issue_closed) {
    const ScenarioState& scenario = node.state();
    const engine::Position& position = scenario.position;
    const engine::Step& step = node.node().step();
    if (scenario.escalation || scenario.needs_escalation() || step.is_final) return;
    if (is_issue_closed && !position.step.empty() && position.step != kBeginStep) {
      return node.Store(
          engine::Parked{.stop = {stop::kIssueClosed, "its issue was closed by hand"}});
    }
    // In a version 1 journal, a fix may have got past the proof with no review.

    if (scenario.is_landing() && !step.name.empty() && !step.mends &&
        !position.passed.contains(LandingStep(landing::kReviewedStep)))
      return node.Store(engine::Resumed{.step = LandingStep(landing::kFirstStep)});
    if (!position.parked) return;
    suite_was_red_ = suite_was_red_ || scenario.awaits_sound_base();
    // The integration branch may have moved since the scenario was cut from it.
    node.Store(engine::Resumed{.step = position.step == kBaselineStep ? kBeginStep : ""});
  }

  Story& story_;
  const ExecuteOptions& options_;
  Execution execution_;
  std::map<std::string, ScenarioNode> nodes_;
  std::set<std::string> resting_;  ///< Unsettled scenarios that can only wait. Under Folder::Lock.
  std::set<std::string> stopped_;  ///< Stopped by a person. These block no other scenario.
  bool suite_was_red_ = false;
};

}  // namespace

void RequireSettingsAgreed(Story& story) {
  const State& state = story.state();
  AgreeOnSettings(story.session().policy().takes_new_settings, "the story " + story.slug(),
                  state.settings, ProvingSettingsOf(story),
                  state.settings.empty() || MayChangeSettingsFreely(state));
}

void Execute(Story& story, const Spec& spec, const ExecuteOptions& options) {
  RequireSafeIntegrationBranch(story, story.state().filed->integration_branch);
  Scenarios scenarios(story, spec, options);
  scenarios.Reconcile();
  scenarios.FreezeSettings();
  scenarios.CheckRoles();
  Schedule(scenarios, story.session());
}

}  // namespace bottega::atdd
