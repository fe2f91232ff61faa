#include "core/atdd/scenario_node.hpp"

#include <fmt/core.h>

#include "core/atdd/base_mark.hpp"
#include "core/atdd/sync.hpp"
#include "core/forge/own_part.hpp"
#include "core/git/branches.hpp"
#include "core/git/remote.hpp"
#include "core/git/worktree.hpp"
#include "core/landing/landed.hpp"
#include "core/markdown/embed.hpp"
#include "core/node/routes.hpp"
#include "core/proof/floors/tests.hpp"

namespace bottega::atdd {
namespace {

std::string BudgetOf(const ScenarioState& scenario) {
  if (scenario.phase() == kRed) return kRedAttempts;
  return scenario.phase() == kGreen ? kGreenAttempts : landing::kFixes;
}

}  // namespace

engine::Route ScenarioRoute(const Paths& paths, const Settings& settings) {
  engine::Route route = LoadRoute(paths, "scenario");
  landing::Append(route, LoadRoute(paths, "landing"),
                  {.stage = kLandingStage,
                   .floors = {kRedsTestsFloor, proof::kQuickTests, proof::kTests, kRedsPassFloor},
                   .floors_after_catching_up = {kRedsTestsFloor},
                   .reviews = {kGreenReview, kDelivered},
                   .reviewers = route.Find(kGreenReview)->roles});
  if (settings.quick_test_cmd.empty()) route.RemoveFloor(proof::kQuickTests);
  return route;
}

Duty DutyIn(const engine::Route& route, const std::string& role) {
  return route.TakesVerdictOf(role) ? Duty::kRunsCommands : Duty::kEdits;
}

ScenarioNode::ScenarioNode(Execution& execution, const std::string& slug, bool merges)
    : Node(execution.story.run(), slug, execution.story.folder().directory() / "scenarios" / slug),
      execution_(execution),
      story_(execution.story),
      state_(story_.state().scenarios.at(slug)),
      lander_(*this, [this] { return delivery(); }) {
  policy().merges = merges;
  policy().outlasts_outage = true;
  AddAction(kBeginStep, [this] { return Begin(); }, {"merged", "adopted"});
  AddAction(landing::kClearAction, [this] {
    CloseIssue();
    return lander_.Clear();
  });
  AddOwnFloors();
  Follow(execution.route);
}

void ScenarioNode::AddOwnFloors() {
  AddFloor(kRedFloor, [this] { return CheckRed(); });
  AddFloor(kHasCodeFloor, [this] { return Floors().CheckHasCode(); });
  AddFloor(kRedsPassFloor, [this] { return Floors().CheckRedsPass(); });
  AddFloor(kRedsTestsFloor, [this] {
    return is_checking_prospect() ? Floors().CheckOthersTests() : Floors().CheckRedsTests();
  });
  AddFloor(proof::kTests, [this] {
    const proof::Trial work = trial();
    // Before red, a base whose tests do not load stops the scenario once, as it would a task.
    if (position().step == kBaselineStep && proof::BaseRun(work).Get().loads_nothing())
      return proof::Passed("no test loads on the base");
    return proof::CheckTests(work);
  });
  AddFloor(proof::kQuickTests,
           [this] { return proof::CheckQuickTestsOn(trial(), state_.tests.files); });
  const auto check_owed = [this] {
    return state_.tests.was_delivered ? proof::Passed("green is skipped", kDelivered)
                                      : proof::Passed("the test awaits its code", "owed");
  };
  AddFloor("owed", check_owed, {kDelivered});
}

void ScenarioNode::StartAt(const std::string& step) {
  engine::Resumed resumed{.step = step, .limits = FreshLimits(route(), position(), kAttempts)};
  resumed.limits[landing::kFixes] =
      position().Try(landing::kFixes) + story_.merge_rules().max_fix_iterations;
  Store(resumed);
}

void ScenarioNode::Store(const NodeEvent& event) {
  std::visit([this](const auto& alternative) { RecordOwn(alternative); }, event);
  if (!state_.is_landing()) return;
  if (const auto* checked = std::get_if<engine::Proof>(&event)) LogLanding(checked->detail);
  if (const auto* parked = std::get_if<engine::Parked>(&event))
    LogLanding("stopped: " + parked->stop.reason);
  if (const auto* finished = std::get_if<engine::WorkFinished>(&event)) {
    LogLanding(finished->worker + (finished->reason.empty() ? "" : ": " + finished->reason));
  }
}

void ScenarioNode::LogLanding(const std::string& line) const {
  const fs::path folder = story_.folder().worktree() / CycleFolder();
  fs::create_directories(folder);
  AppendToFile(folder / "auto-merge.log", fmt::format("{} {}\n", state_.updated_at, OneLine(line)));
}

std::string ScenarioNode::CycleFolder() const {
  return fmt::format("{}/.cycles/{}", story_.state().opened->spec_folder,
                     Slug(state_.filed.issue.id, 80));
}

std::string ScenarioNode::ReportOf(const engine::WorkFinished& run) const {
  return fmt::format("{}/{}.md", CycleFolder(), RunName(run.run, run.worker));
}

Placement ScenarioNode::placement() { return story_.PlacementOf(state_); }

std::string ScenarioNode::Subject() {
  const std::string& now = position().step;
  return now == kBeginStep || landing::IsAfterMerge(now) ? state_.tree : workspace().Current().tree;
}

Briefing ScenarioNode::Brief(const std::string& role) {
  const std::string budget = BudgetOf(state_);
  const int rounds =
      budget == landing::kFixes ? story_.merge_rules().max_fix_iterations : kAttempts;
  return {.prompt = role,
          .duty = DutyIn(route(), role),
          .id = label(),
          .title = state_.filed.title,
          .task = Material(),
          .context = ContextSections(*this, true),
          .round = std::max(1, rounds - (position().Limit(budget) - position().Try(budget))),
          .rounds = rounds};
}

std::string ScenarioNode::Material() {
  const FiledScenario& filed = state_.filed;
  const Places& places = story_.pipeline().paths;
  Strings facts{"Level: " + filed.level, "The approved spec, which nobody may change: " +
                                             story_.state().opened->spec_folder};
  if (!filed.rule.empty()) facts.push_back("Business rule: " + filed.rule);
  const std::string folder = places.tests.contains(filed.level) ? places.tests.at(filed.level) : "";
  // A usual folder that the project lacks is one where its test command may never look.
  const bool is_chosen = places.tests != Places().tests;
  if (!folder.empty() && (is_chosen || fs::exists(workspace().path() / folder)))
    facts.push_back("Tests of this level go in: " + folder);
  if (fs::exists(workspace().path() / places.context))
    facts.push_back("The project's shared language: " + places.context);
  if (fs::exists(workspace().path() / places.adr))
    facts.push_back("Its architecture decisions: " + places.adr);
  if (state_.phase() != kRed)
    facts.push_back("Red's test files, which stay as they are but for a merge conflict: " +
                    Join(state_.tests.files, ", "));
  return Section("The scenario, from " + OneLine(filed.feature), markdown::Fenced(filed.text)) +
         Section("Where things are", "- " + Join(facts, "\n- ")) +
         Section(kContextFile, markdown::Fenced(execution_.spec.context_text));
}

void ScenarioNode::TakeProduct(const fs::path& run_dir, engine::WorkFinished& finished) {
  if (!route().TakesVerdictOf(finished.worker)) return;
  const fs::path report = story_.folder().worktree() / ReportOf(finished);
  fs::create_directories(report.parent_path());
  WriteFile(report, ReadFinalMessage(run_dir));
}

// The forge is the truth: whatever the journal lacks, a pull request of this scenario is taken up.
ActionResult ScenarioNode::Begin() {
  const Forge& forge = story_.forge();
  auto steady = run().LaneOf(BaseBranch()).Steady();
  const std::string tip = IntegrationTip(story_);
  steady.unlock();
  Vacate();
  git::BranchNames taken = git::RemoteBranches(story_.repository(), forge.head_remote());
  taken.merge(git::LocalBranches(story_.repository()));
  const std::string stem =
      git::Fitted(story_.BranchNamed(fmt::format("atdd/{}/scenario-{}", story_.slug(),
                                                 Slug(state_.filed.issue.id, 80))),
                  taken);
  std::string branch = stem;
  for (int n = 2;; branch = fmt::format("{}-{}", stem, n++)) {
    const std::vector<sdk::Pull> pulls = forge.PullsFrom(branch);
    for (const sdk::Pull& pull : pulls) {
      if (auto adopted = Adopt(pull, tip)) return *adopted;
      if (pull.state == sdk::PullState::kOpen && HasOwnPart(pull.body)) {
        forge.Comment(pull.number, "The scenario starts over, in a new pull request.", "abandoned");
        forge.Edit(pull, {.closed = true});
      }
    }
    if (pulls.empty() && !git::IsTaken(branch, taken)) break;
  }
  sdk::EditIssue edit{.activity = sdk::Activity::kUnderWay};
  if (story_.tracker().GetIssue(state_.filed.issue.id).closed) {
    if (!state_.is_requeued) return {kIssueClosed, "its issue was closed by hand"};
    edit.closed = false;
  }
  story_.tracker().Edit(state_.filed.issue.id, edit);
  RecordOwn(Begun{branch, tip, story_.repository().git().TreeOf(tip)});
  return {};
}

std::optional<ActionResult> ScenarioNode::Adopt(const sdk::Pull& pull, const std::string& tip) {
  const git::Git& git = story_.repository().git();
  const bool is_its_own =
      Contains(pull.body, Digest()) && !state_.abandoned_pulls.contains(pull.number);
  if (!is_its_own || pull.base != BaseBranch()) return std::nullopt;
  const std::string local = git::FreeName(pull.head, git::LocalBranches(story_.repository()));
  if (HoldsMergeOf(git, tip, pull)) {
    RecordOwn(Begun{pull.head, tip, "", local});
    RecordOwn(Proposed{pull.number, pull.url, pull.head_commit});
    return ActionResult{"merged", pull.url + " is merged already"};
  }
  if (pull.state != sdk::PullState::kOpen) return std::nullopt;
  const auto head = git::TipOnRemote(story_.repository(), story_.forge().head_remote(), pull.head);
  if (!head) return std::nullopt;
  const std::string tree = git.TreeOf(*head);
  RecordOwn(Begun{pull.head, BaseOfAdopted(git, pull.body, *head, tip), tree, local});
  RecordOwn(Proposed{pull.number, pull.url, *head, tree});
  RecordOwn(TestsWritten{Floors().TestFiles(), tree});
  return ActionResult{"adopted", "going on with " + pull.url};
}

void ScenarioNode::CloseIssue() {
  const std::string& id = state_.filed.issue.id;
  story_.tracker().Comment(
      id, fmt::format("Merged into {} by {}", markdown::CodeSpan(BaseBranch()), state_.pull->url),
      fmt::format("merged/{}", state_.pull->number));
  story_.tracker().Edit(id, {.closed = true});
}

ScenarioFloors ScenarioNode::Floors() { return {story_, state_, trial(), ApprovedPlan()}; }

proof::Trial ScenarioNode::trial() {
  proof::Trial trial = Node::trial();
  trial.test_folders = story_.pipeline().TestFolders();
  return trial;
}

// Before red, a failure that the scenario names is only a known one.
std::string ScenarioNode::Request() { return state_.phase() == kRed ? "" : state_.filed.text; }

std::string ScenarioNode::ApprovedPlan() {
  std::string plan = execution_.spec.context_text + "\n\n### Tests that change\n\n";
  for (const std::string& path : state_.former_tests)
    plan += fmt::format("- {}: its scenario was changed\n", markdown::CodeSpan(path));
  return plan;
}

engine::Proof ScenarioNode::CheckRed() {
  engine::Proof checked = Floors().CheckRed();
  if (!checked.command.empty()) reporter().Progress(checked.detail);
  if (checked.answer == engine::Answer::kPass) {
    const bool is_delivered = checked.label == kDelivered;
    RecordOwn(TestsWritten{Floors().TestFiles(), Subject(), is_delivered,
                           is_delivered ? Strings{} : checked.tests});
  }
  return checked;
}

std::string ScenarioNode::Digest() const {
  return fmt::format("<!-- scenario {} -->", state_.filed.behaviour_sha256.substr(0, 16));
}

Delivery ScenarioNode::delivery() const {
  const FiledScenario& filed = state_.filed;
  std::string opening =
      fmt::format("Scenario {} of the story {}.\n{}\n{}\n\n{}", filed.issue.reference,
                  story_.state().filed->us.reference, Digest(), BaseMark(state_.base_commit),
                  markdown::Fenced(filed.text));
  const auto red =
      std::find_if(state_.checks.rbegin(), state_.checks.rend(),
                   [](const engine::Proof& proof) { return proof.floor == kRedFloor; });
  if (red != state_.checks.rend())
    opening += fmt::format("\n\nBefore its code: {}.", OneLine(red->detail));
  return {
      .forge = story_.forge(),
      .branch = state_.branch,
      .trunks = story_.trunks(),
      .rules = story_.merge_rules(),
      .opens_draft = true,
      .title = run().PlainTextForForge(
          story_.CommitSubjectFor(state_.tests.was_delivered ? "test" : "feat",
                                  filed.title.empty() ? filed.slug : filed.title)),
      .issue = filed.issue.reference,
      .opening = run().ForForge(opening),
      .why = run().PlainTextForForge("A step towards this goal: " + execution_.spec.context.goal),
      .own_floors = {kRedsTestsFloor},
      .follow_trunk = [this] { FollowTrunk(story_); }};
}

}  // namespace bottega::atdd
