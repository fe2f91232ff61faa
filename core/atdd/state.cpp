#include "core/atdd/state.hpp"

#include "core/landing/route.hpp"

namespace bottega::atdd {
namespace {

template <class CommonEvent>
void FoldScenario(ScenarioState& state, const CommonEvent& event) {
  state.Progress::Apply(event);
}

void FoldScenario(ScenarioState& state, const engine::Resumed& resumed) {
  state.Progress::Apply(resumed);
  state.escalation.reset();
}

void FoldScenario(ScenarioState& state, const engine::WorkFinished& finished) {
  state.Progress::Apply(finished);
  if (finished.failure) return;
  if (finished.run != 0) state.runs.push_back(finished);
  // The user's own commit hooks may format the tests.
  if (finished.worker == landing::kCommitAction && finished.signal.empty())
    state.tests.tree = finished.subject;
}

void FoldScenario(ScenarioState& state, const Synced& synced) {
  state.Progress::Apply(synced);
  state.tests.tree = synced.tree;
}

void FoldScenario(ScenarioState& state, const Begun& begun) {
  state.branch = begun.branch;
  state.local_branch = begun.local_branch.empty() ? begun.branch : begun.local_branch;
  state.base_commit = begun.base_commit;
  state.tree = state.start_tree = begun.tree;
  state.is_requeued = false;
}

void FoldScenario(ScenarioState& state, const TestsWritten& written) { state.tests = written; }

void FoldScenario(ScenarioState& state, const Escalated& escalated) {
  state.escalation = escalated;
  state.escalated_at = state.updated_at;
  ++state.escalations;
}

void FoldScenario(ScenarioState& state, const Requeued& /*requeued*/) {
  if (state.is_merged()) {
    state.former_tests = state.tests.files;
    state.earlier_merges.Gather({.findings = state.disclosure.findings});
  }
  if (state.pull) state.abandoned_pulls.insert(state.pull->number);
  static_cast<Progress&>(state) = {.cost_usd = state.cost_usd, .notes = state.notes};
  state.tests = {};
  state.runs.clear();
  state.escalation.reset();
  state.is_requeued = true;
}

template <class CommonEvent>
void FoldStory(State& state, const CommonEvent& event) {
  state.Progress::Apply(event);
}

void FoldStory(State& state, const engine::WorkFinished& finished) {
  state.Progress::Apply(finished);
  // The reviewer's signal only advises the person; another role's signal sends its work back.
  const bool is_advice = finished.worker == kSpecReview;
  const bool is_sent_back =
      Has(Strings{engine::kNeedsWork, stop::kAsked, kBlocked}, finished.signal);
  if (finished.failure || (is_sent_back && !is_advice)) return;
  state.redo.erase(finished.worker);
  if (finished.worker == kSpecGenerate) state.redo.insert(kSpecReview);
  if (is_advice)
    state.spec_advice = finished.signal + (finished.reason.empty() ? "" : ": " + finished.reason);
}

void FoldStory(State& state, const Opened& opened) {
  state.opened = opened;
  state.base_commit = opened.start;
}

void FoldStory(State& state, const SettingsFrozen& frozen) { state.settings = frozen.settings; }

void FoldStory(State& state, const Removed& /*removed*/) { state.is_removed = true; }

void FoldStory(State& state, const Told& told) { state.told = told; }

void FoldStory(State& state, const RedoAsked& asked) {
  state.redo.insert(asked.roles.begin(), asked.roles.end());
  state.approved_sha256.clear();
}

void FoldStory(State& state, const SpecApproved& approved) {
  state.approved_sha256 = approved.spec_sha256;
  state.redo.clear();
}

void FoldStory(State& state, const Filed& filed) {
  const std::vector<const ScenarioState*> before = state.InOrder();
  state.filed = filed;
  for (const FiledScenario& scenario : filed.scenarios) {
    ScenarioState& known = state.scenarios[scenario.slug];
    // A scenario whose behaviour changed starts over, since its earlier checks no longer apply.
    const bool is_changed =
        !known.filed.slug.empty() && known.filed.behaviour_sha256 != scenario.behaviour_sha256;
    const bool is_back = !known.filed.slug.empty() && !Has(before, &known) && !known.is_merged();
    if (is_changed || is_back) FoldScenario(known, Requeued{});
    known.filed = scenario;
    if (known.updated_at.empty()) known.updated_at = state.updated_at;
  }
}

void FoldStory(State& state, const Presented& presented) { state.final_pull = presented; }

}  // namespace

void ScenarioState::Apply(const ScenarioEvent& event, const std::string& time) {
  updated_at = time;
  std::visit([this](const auto& alternative) { FoldScenario(*this, alternative); }, event);
}

bool ScenarioState::needs_escalation() const {
  return position.parked && !escalation &&
         stop::KindOf(position.parked->stop).lift == stop::Lift::kByDecision;
}

bool ScenarioState::awaits_sound_base() const {
  return position.step == kBaselineStep && (stop::Takes(position.stop(), stop::Cure::kFixTarget) ||
                                            stop::Takes(position.stop(), stop::Cure::kFixSettings));
}

std::string ScenarioState::NextCommand(const std::string& story) const {
  const Move move = NextMove({.stop = position.stop(),
                              .run_lifts = stop::Lift::kAfterRepair,
                              .findings = disclosure.findings});
  // `run` takes up all of the story's scenarios that are not escalated.
  return CommandOf(move, move.verb == Verb::kRun ? story : story + "/" + filed.slug);
}

Move NextMoveOfStory(Need need, const std::optional<engine::Stop>& stop) {
  return NextMove({.need = need, .stop = stop, .run_lifts = stop::Lift::kByDecision});
}

std::string ScenarioState::phase() const {
  if (is_merged()) return "merged";
  if (is_landing()) return "auto-merge";
  return position.step == kGreen || position.step == kGreenReview ? kGreen : kRed;
}

std::string ScenarioState::status() const {
  if (is_merged()) return "merged";
  if (escalation) return "escalated";
  return position.step.empty() ? "pending" : "in_progress";
}

void State::Apply(const StoryEvent& event, const std::string& time) {
  updated_at = time;
  std::visit([this](const auto& alternative) { FoldStory(*this, alternative); }, event);
}

std::vector<const ScenarioState*> State::InOrder() const {
  std::vector<const ScenarioState*> ordered;
  if (!filed) return ordered;
  for (const FiledScenario& scenario : filed->scenarios)
    ordered.push_back(&scenarios.at(scenario.slug));
  return ordered;
}

Strings State::MergedThatChange(const std::vector<Scenario>& spec) const {
  Strings slugs;
  for (const Scenario& scenario : spec) {
    const auto known = scenarios.find(scenario.slug);
    if (known == scenarios.end() || !known->second.is_merged()) continue;
    if (known->second.filed.behaviour_sha256 != scenario.behaviour_sha256)
      slugs.push_back(scenario.slug);
  }
  return slugs;
}

std::optional<double> State::total_cost_usd() const {
  std::optional<double> total = cost_usd;
  for (const auto& [slug, scenario] : scenarios) {
    if (scenario.cost_usd) total = total.value_or(0) + *scenario.cost_usd;
  }
  return total;
}

}  // namespace bottega::atdd
