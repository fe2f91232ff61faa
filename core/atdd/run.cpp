#include "core/atdd/run.hpp"

#include <bottega/json.hpp>
#include <fmt/core.h>

#include "core/atdd/final_pull.hpp"
#include "core/atdd/specify.hpp"
#include "core/git/base.hpp"
#include "core/node/preflight.hpp"

namespace bottega::atdd {
namespace {

Error Untold(Story& story) {
  return Refused(fmt::format("the story {} has not been told yet", story.slug()),
                 story.Command("atdd run") + " --story '...' (or --story-file, or --issue)");
}

Told ToldIn(Story& story, const RunOptions& options) {
  if (options.issue.empty()) {
    RequireUtf8(options.story, "the story");
    return {std::string(Trim(Printable(Normalized(options.story))))};
  }
  const sdk::Issue issue = story.tracker().FindIssue(options.issue);
  return {story.tracker().RequestIn(issue, story.reporter()), story.tracker().ReferenceTo(issue)};
}

void OpenStory(Story& story, bool is_told) {
  const git::Repository& repository = story.repository();
  repository.RequireCommits();
  if (story.session().masker().Mask(story.slug()) != story.slug()) {
    throw Refused("the story's name contains a secret, and would be pushed in its branches' names",
                  "give the story another name");
  }
  const std::string folder = story.pipeline().SpecFolderOf(story.slug());
  const bool has_context = fs::exists(repository.checkout() / folder / kContextFile) ||
                           fs::exists(story.folder().worktree() / folder / kContextFile);
  if (!is_told && !has_context) throw Untold(story);
  const std::string& named = story.pipeline().trunk_branch;
  Opened opened{.spec_folder = folder, .folder = story.session().settings().folder};
  try {
    opened.trunk =
        git::ChooseBase(repository, named.empty() ? story.session().settings().base : named);
    opened.start = git::FreshTipOf(repository, opened.trunk, story.reporter());
  } catch (const git::NoBase& error) {
    throw Refused(error.what(), "name the trunk with \"trunk_branch\" in .atdd-pipeline.json");
  }
  git::WarnIfAhead(repository, opened.trunk, opened.start, story.reporter());
  WarnOfUncommitted(repository, story.reporter(), folder);
  story.folder().Record(opened);
}

void Tell(Story& story, const Told& told, const RunOptions& options) {
  const State& state = story.state();
  if (told.text.empty() || told.text == state.told.text) return;
  const fs::path context = story.folder().spec_dir() / kContextFile;
  const bool has_context = fs::exists(context);
  const bool is_captured = !state.told.text.empty() && has_context;
  const bool starts_over = options.force && options.from == FromStage::kStart;
  // Ignore changes to the same issue, or a new comment on it would make the same command fail.
  if (is_captured && !starts_over && !told.issue.empty() && told.issue == state.told.issue) return;
  if (is_captured && !starts_over) {
    throw Refused(fmt::format("the story {} was told differently before", story.slug()),
                  "leave the story out to go on, or add --force, without --from-stage, to start "
                  "its spec over");
  }
  if (has_context && !starts_over) {
    story.reporter().Warning(
        fmt::format("{} exists already and is used as it is; --force writes it anew from the story",
                    context.string()));
  }
  story.folder().Record(told);
}

std::optional<engine::Stop> RunSpecStages(Story& story, const RunOptions& options) {
  const bool is_told = !story.state().told.text.empty();
  if (options.force && options.from <= FromStage::kSpec) {
    RedoAsked redo{{kSpecGenerate}};
    if (options.from == FromStage::kStart && is_told) redo.roles.emplace_back(kImpactMap);
    story.folder().Record(redo);
  }
  Strings due = SpecRolesDue(story);
  if (options.from > FromStage::kSpec) std::erase(due, kSpecReview);
  const bool skips_work =
      options.from > FromStage::kSpec || (options.from == FromStage::kSpec && Has(due, kImpactMap));
  if (due.empty()) return std::nullopt;
  if (skips_work) {
    throw Refused(fmt::format("cannot start at {}: {} has yet to run", sdk::NameOf(options.from),
                              due.front()),
                  story.Command("run"));
  }
  if (Has(due, kImpactMap) && !is_told) throw Untold(story);
  return Specify(story, due);
}

std::optional<engine::Stop> StopAmongScenarios(Story& story) {
  for (const ScenarioState* scenario : story.state().InOrder()) {
    if (!scenario->position.parked || scenario->escalation) continue;
    engine::Stop stop = scenario->position.parked->stop;
    if (!scenario->awaits_sound_base()) {
      stop.detail = scenario->filed.slug + ": " + stop.detail;
      return stop;
    }
    stop.detail =
        fmt::format("on {}, before any work, {}; see {}", story.state().filed->integration_branch,
                    stop.detail, scenario->position.floors.at(proof::kTests).log);
    stop.hint = fmt::format(
        "mend test_cmd, or the tests on that branch or on {}, which the next run merges in",
        story.state().opened->trunk);
    return stop;
  }
  return std::nullopt;
}

/// Tests the integration branch's tip, since people may have pushed untested commits to it.
std::optional<engine::Stop> StopAtIntegrationTip(Story& story) {
  ActiveWork proving(story.session().steering(), {story.folder().directory()}, story.slug());
  const ActiveWork::Interruptible interruptible(proving);
  const engine::Proof checked = story.ProveCommit(FollowTrunk(story));
  if (checked.answer == engine::Answer::kPass) return std::nullopt;
  const std::string see = checked.log.empty() ? "" : "; see " + checked.log;
  return engine::Stop{
      stop::kSuiteRed,
      fmt::format("on {}, {}{}", story.state().filed->integration_branch, checked.detail, see),
      "mend the tests on that branch"};
}

Outcome RunScenarios(Story& story, const Spec& spec, const RunOptions& options) {
  ExecuteOptions execute = options.execute;
  execute.auto_merge = execute.auto_merge && story.merge_rules().enabled;
  execute.only_reconciles = options.from == FromStage::kFinalPr;
  if (options.force) execute.redo_phase = sdk::NameOf(options.from);
  Execute(story, spec, execute);
  story.BackUpSpec();
  if (const auto stop = StopAmongScenarios(story)) return {Ending::kStopped, *stop};
  if (story.session().steering().StopOf({story.folder().directory()}))
    return {Ending::kStopped, {stop::kPaused, "you stopped it"}};

  Strings unmerged;
  for (const ScenarioState* scenario : story.state().InOrder()) {
    if (!scenario->is_settled()) unmerged.push_back(scenario->filed.slug);
  }
  if (!unmerged.empty() && !execute.only_reconciles) return {Ending::kAwaitsMerge};
  if (!unmerged.empty()) {
    throw Refused("these scenarios are neither merged nor escalated: " + Summarize(unmerged),
                  story.Command("run"));
  }
  if (const auto stop = StopAtIntegrationTip(story)) return {Ending::kStopped, *stop};
  PresentStory(story, spec);
  return {Ending::kPresented};
}

Outcome RunStages(Story& story, const RunOptions& options) {
  const State& state = story.state();
  story.folder().RequireNotRemoved();
  if (!state.opened) story.session().FetchSettings(story.pipeline().trunk_branch);
  story.session().MentionGuess(story.session().settings());
  if (story.session().settings().test_cmd.empty()) {
    throw Refused(
        "bottega.json sets no \"test_cmd\", and red and green cannot be proved without one",
        R"(add it, as in: {"test_cmd": "make test"})");
  }
  Preflight(story.session(), {.test_launcher = story.session().settings().test_launcher});
  const Told told = ToldIn(story, options);
  if (!state.opened) OpenStory(story, !told.text.empty());
  if (!options.dry_run && IsStoryMerged(story)) return {Ending::kPresented};
  if (!options.dry_run) RequireSettingsAgreed(story);
  story.OpenSpecFolder();
  Tell(story, told, options);

  if (const auto stop = RunSpecStages(story, options)) {
    return {stop::Takes(stop, stop::Cure::kAnswerInFile) ? Ending::kQuestions : Ending::kStopped,
            *stop};
  }
  const Spec spec = story.ReadSpec();
  story.BackUpSpec();
  if (options.dry_run) return {.ending = Ending::kPlanned, .plan = PlanIssues(story, spec)};
  if (spec.sha256 != state.approved_sha256) return {.ending = Ending::kCheckpoint, .spec = spec};

  const bool is_synced = state.filed && state.filed->spec_sha256 == spec.sha256;
  if (!is_synced && options.from > FromStage::kSync) {
    throw Refused(
        fmt::format("cannot start at {}: the spec has yet to be synced", sdk::NameOf(options.from)),
        story.Command("run"));
  }
  if (!is_synced || (options.force && options.from == FromStage::kSync)) {
    story.repository().RequireIdentity();
    SyncStory(story, spec);
  }
  story.folder().MendViews();
  return RunScenarios(story, spec, options);
}

}  // namespace

Outcome GoOn(Story& story, const RunOptions& options) {
  Outcome outcome = RunStages(story, options);
  if (outcome.ending == Ending::kStopped && !stop::IsAskedFor(outcome.stop)) {
    story.session().Notify(fmt::format("ATDD {}: stopped: {}: {}\nnext: {}", story.slug(),
                                       outcome.stop.reason, outcome.stop.detail,
                                       story.Command("run")));
  }
  return outcome;
}

Spec Approve(Story& story) {
  story.folder().RequireNotRemoved();
  const fs::path folder = story.OpenSpecFolder();
  if (!fs::exists(folder / kContextFile) || ReadFeatures(folder).empty() ||
      !story.state().position.unfinished.empty()) {
    throw Refused(fmt::format("the story {} has no spec to approve yet", story.slug()),
                  story.Command("run"));
  }
  Spec spec = story.ReadSpec();
  story.BackUpSpec();
  story.folder().Record(SpecApproved{spec.sha256});
  return spec;
}

void Regenerate(Story& story, const std::string& reason) {
  story.folder().RequireNotRemoved();
  if (Trim(reason).empty())
    throw BadUsage("the reason is empty", story.Command("atdd regenerate") + " 'what to change'");
  if (const auto noted = NoteFor(story.state(), reason)) story.folder().Record(*noted);
  story.folder().Record(RedoAsked{{kSpecGenerate}});
}

void Retry(Story& story, const std::string& scenario, const std::string& note,
           const AcceptanceAsked& accept) {
  story.folder().RequireNotRemoved();
  Strings escalated;
  for (const ScenarioState* known : story.state().InOrder()) {
    if (known->escalation) escalated.push_back(known->filed.slug);
  }
  if (!Has(escalated, scenario)) {
    throw Refused(
        fmt::format("the story {} has no escalated scenario \"{}\"", story.slug(), scenario),
        escalated.empty() ? story.Command("show") : "those are: " + Join(escalated, ", "));
  }
  if (IsStoryMerged(story)) {
    throw Refused("the story's final pull request is merged already",
                  "tell what is missing as a new story");
  }
  const ScenarioState& state = story.state().scenarios.at(scenario);
  const auto accepted = AcceptanceOf(accept, state, story.repository());
  const auto noted = NoteFor(state, note);
  if (noted) story.folder().Record(scenario, *noted);
  if (!accepted) return story.folder().Record(scenario, Requeued{});
  // The person accepted the work as it is, so resume it instead of starting over.
  story.tracker().Edit(state.filed.issue.id, {.activity = sdk::Activity::kUnderWay});
  story.folder().Record(scenario, *accepted);
  const engine::Route route = ScenarioRoute(story.context().paths, story.session().settings());
  story.folder().Record(scenario,
                        engine::Resumed{.step = noted && state.phase() == kGreen ? kGreen : "",
                                        .limits = FreshLimits(route, state.position, kAttempts)});
}

Strings Resume(Story& story, const std::string& scenario, const std::string& note,
               const AcceptanceAsked& accept) {
  story.folder().RequireNotRemoved();
  Strings retried;
  for (const ScenarioState* known : story.state().InOrder()) {
    if (known->escalation && (scenario.empty() || scenario == known->filed.slug))
      retried.push_back(known->filed.slug);
  }
  if (!accept.names.empty() && retried.size() != 1) {
    throw Refused("--accept is for the findings of one escalated scenario",
                  retried.empty() ? story.Command("show")
                                  : "name one: " + story.Command("resume") + "/" + retried.front());
  }
  for (const std::string& slug : retried) Retry(story, slug, note, accept);
  const fs::path& directory = story.folder().directory();
  if (retried.empty() && !Trim(note).empty())
    LeaveNote(scenario.empty() ? directory : directory / "scenarios" / scenario, note);
  return retried;
}

}  // namespace bottega::atdd
