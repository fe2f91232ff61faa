#include "core/atdd/scenario_node.hpp"

#include <fmt/core.h>

#include "core/atdd/base_mark.hpp"
#include "core/atdd/sync.hpp"
#include "core/forge/own_part.hpp"
#include "core/git/branches.hpp"
#include "core/git/remote.hpp"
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
    : execution_(execution),
      story_(execution.story),
      state_(story_.state().scenarios.at(slug)),
      node_(story_.session(),
            {.name = story_.slug() + "/" + slug,
             .label = slug,
             .lineage = {story_.folder().directory() / "scenarios" / slug,
                         story_.folder().directory()},
             .base_branch = story_.state().filed->integration_branch,
             .folder = story_.session().folder(),
             .lock = &story_.lock(),
             .authors = {kGreen, kRed}},
            *this, *this),
      delivery_(Delivery::ByPull(node_, {.shipment = [this] { return shipment(); },
                                         .text = [this] { return TextToShip(); },
                                         .merges = [merges] { return merges; },
                                         .opens_draft = true,
                                         .outlasts_outage = true,
                                         .own_floors = {kOthersTestsFloor},
                                         .follow_trunk = [this] { FollowTrunk(story_); },
                                         .before_clearing = [this] { CloseIssue(); }})) {
  node_.AddAction(kBeginStep, [this] { return Begin(); }, {"merged", "adopted"});
  AddOwnFloors();
  node_.Follow(execution.route);
}

void ScenarioNode::AddOwnFloors() {
  using Input = const proof::FloorInput&;
  node_.AddFloor(kRedFloor, [this](Input work) { return CheckRed(work); });
  node_.AddFloor(kHasCodeFloor, [this](Input work) { return Floors(work).CheckHasCode(); });
  node_.AddFloor(kRedsPassFloor, [this](Input work) { return Floors(work).CheckRedsPass(); });
  node_.AddFloor(kRedsTestsFloor, [this](Input work) { return Floors(work).CheckRedsTests(); });
  node_.AddFloor(kOthersTestsFloor, [this](Input work) { return Floors(work).CheckOthersTests(); });
  node_.AddFloor(proof::kTests, [this](Input work) {
    // On a base where no test loads, go on: as with a task, the node itself stops once for that.
    if (node_.position().step == kBaselineStep && proof::BaseRun(work).Get().loads_nothing())
      return proof::Passed("no test loads on the base");
    return proof::CheckTests(work);
  });
  node_.AddFloor(proof::kQuickTests,
                 [this](Input work) { return proof::CheckQuickTestsOn(work, state_.tests.files); });
  const auto check_owed = [this] {
    return state_.tests.was_delivered ? proof::Passed("green is skipped", kDelivered)
                                      : proof::Passed("the test awaits its code", "owed");
  };
  node_.AddCondition("owed", check_owed, {kDelivered});
}

void ScenarioNode::StartAt(const std::string& step) {
  engine::Resumed resumed{.step = step,
                          .limits = FreshLimits(node_.route(), node_.position(), kAttempts)};
  resumed.limits[landing::kFixes] =
      node_.position().Try(landing::kFixes) + story_.merge_rules().max_fix_iterations;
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

Briefing ScenarioNode::Brief(const std::string& role) {
  const std::string budget = BudgetOf(state_);
  const int rounds =
      budget == landing::kFixes ? story_.merge_rules().max_fix_iterations : kAttempts;
  return {.prompt = role,
          .duty = DutyIn(node_.route(), role),
          .id = state_.filed.slug,
          .title = state_.filed.title,
          .task = Material(),
          .context = ContextSections(node_, true),
          .round =
              std::max(1, rounds - (node_.position().Limit(budget) - node_.position().Try(budget))),
          .rounds = rounds};
}

std::string ScenarioNode::Material() {
  const FiledScenario& filed = state_.filed;
  const Places& places = story_.pipeline().paths;
  Strings facts{"Level: " + filed.level, "The approved spec, which nobody may change: " +
                                             story_.state().opened->spec_folder};
  if (!filed.rule.empty()) facts.push_back("Business rule: " + filed.rule);
  const std::string folder = places.tests.contains(filed.level) ? places.tests.at(filed.level) : "";
  // A default test folder is named only if it exists: test_cmd may never run what is put there.
  const bool is_chosen = places.tests != Places().tests;
  if (!folder.empty() && (is_chosen || fs::exists(node_.workspace().path() / folder)))
    facts.push_back("Tests of this level go in: " + folder);
  if (fs::exists(node_.workspace().path() / places.context))
    facts.push_back("The project's shared language: " + places.context);
  if (fs::exists(node_.workspace().path() / places.adr))
    facts.push_back("Its architecture decisions: " + places.adr);
  if (state_.phase() != kRed)
    facts.push_back("Red's test files, which stay as they are but for a merge conflict: " +
                    Join(state_.tests.files, ", "));
  return Section("The scenario, from " + OneLine(filed.feature), markdown::Fenced(filed.text)) +
         Section("Where things are", "- " + Join(facts, "\n- ")) +
         Section(kContextFile, markdown::Fenced(execution_.spec.context_text));
}

void ScenarioNode::TakeProduct(const Receipt& receipt, const fs::path& run_dir,
                               engine::WorkFinished& finished) {
  if (receipt.failure || !node_.route().TakesVerdictOf(finished.worker)) return;
  const fs::path report =
      story_.folder().worktree() / CycleFolder() / (run_dir.filename().string() + ".md");
  fs::create_directories(report.parent_path());
  WriteFile(report, ReadFinalMessage(run_dir));
}

// Adopts an existing pull request of this scenario even if the journal lacks it, or picks a branch.
ActionResult ScenarioNode::Begin() {
  const Forge& forge = story_.forge();
  auto steady = story_.session().LaneOf(node_.BaseBranch()).Steady();
  const std::string tip = IntegrationTip(story_);
  steady.unlock();
  node_.Vacate();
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
    if (!state_.is_requeued) return {stop::kIssueClosed, "its issue was closed by hand"};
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
  if (!is_its_own || pull.base != node_.BaseBranch()) return std::nullopt;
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
  RecordOwn(TestsWritten{Floors(node_.InputOfFloors()).TestFiles(), tree});
  return ActionResult{"adopted", "going on with " + pull.url};
}

void ScenarioNode::CloseIssue() {
  const std::string& id = state_.filed.issue.id;
  story_.tracker().Comment(
      id,
      fmt::format("Merged into {} by {}", markdown::CodeSpan(node_.BaseBranch()), state_.pull->url),
      fmt::format("merged/{}", state_.pull->number));
  story_.tracker().Edit(id, {.closed = true});
}

void ScenarioNode::CompleteInput(proof::FloorInput& input) {
  input.test_folders = story_.pipeline().TestFolders();
  // Empty in the red phase, where the tests that the request names are still meant to fail.
  input.request = [text = state_.phase() == kRed ? "" : state_.filed.text] { return text; };
  std::string plan = execution_.spec.context_text + "\n\n### Tests that change\n\n";
  for (const std::string& path : state_.former_tests)
    plan += fmt::format("- {}: its scenario was changed\n", markdown::CodeSpan(path));
  input.plan = [plan] { return plan; };
}

engine::Proof ScenarioNode::CheckRed(const proof::FloorInput& input) {
  engine::Proof checked = Floors(input).CheckRed();
  if (!checked.command.empty()) node_.reporter().Progress(checked.detail);
  if (checked.answer == engine::Answer::kPass) {
    const bool is_delivered = checked.label == kDelivered;
    RecordOwn(TestsWritten{Floors(input).TestFiles(), input.tree, is_delivered,
                           is_delivered ? Strings{} : checked.tests});
  }
  return checked;
}

std::string ScenarioNode::Digest() const {
  return fmt::format("<!-- scenario {} -->", state_.filed.behaviour_sha256.substr(0, 16));
}

Shipment ScenarioNode::shipment() const {
  return {.forge = story_.forge(),
          .branch = state_.branch,
          .trunks = story_.trunks(),
          .rules = story_.merge_rules(),
          .request = state_.filed.text};
}

ShipmentText ScenarioNode::TextToShip() const {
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
  return {.title = story_.session().PlainTextForForge(
              story_.CommitSubjectFor(state_.tests.was_delivered ? "test" : "feat",
                                      filed.title.empty() ? filed.slug : filed.title)),
          .issue = filed.issue.reference,
          .opening = story_.session().ForForge(opening),
          .why = story_.session().PlainTextForForge("A step towards this goal: " +
                                                    execution_.spec.context.goal)};
}

}  // namespace bottega::atdd
