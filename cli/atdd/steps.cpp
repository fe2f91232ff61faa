#include "cli/atdd/steps.hpp"

#include <fmt/core.h>

#include "cli/input.hpp"
#include "cli/json_output.hpp"
#include "cli/render.hpp"
#include "core/atdd/views.hpp"
#include "core/engine/engine.hpp"
#include "core/node/questions.hpp"
#include "core/system/amounts.hpp"

namespace bottega::cli {
namespace {

std::string ScenarioTable(const atdd::State& state) {
  std::vector<Strings> rows{{"SCENARIO", "ISSUE", "PR", "STATUS", ""}};
  for (const atdd::ScenarioState* scenario : state.InOrder()) {
    const auto& parked = scenario->position.parked;
    const bool has_phase = !scenario->is_merged() && !scenario->position.step.empty();
    rows.push_back({scenario->filed.slug, scenario->filed.issue.reference,
                    scenario->pull ? fmt::format("#{}", scenario->pull->number) : "-",
                    scenario->status() + (has_phase ? " at " + scenario->phase() : ""),
                    parked ? Clipped(OneLine(parked->stop.detail), 120) : ""});
  }
  return Table(rows);
}

std::string PlanText(const atdd::IssuePlan& plan) {
  std::vector<Strings> rows{{plan.parent.title, Join(plan.parent.labels, " ")},
                            {"  " + plan.us.title, Join(plan.us.labels, " ")}};
  for (const atdd::PlannedIssue& issue : plan.scenarios)
    rows.push_back({"    " + issue.title, Join(issue.labels, " ")});
  return fmt::format(
      "A real run would push {} and file these issues{}:\n\n{}", plan.integration_branch,
      plan.milestone.empty() ? "" : ", in the milestone " + plan.milestone, Table(rows));
}

/// Prompts for what a story waits for. Each method returns whether the story can now go on.
class Dialogue {
 public:
  Dialogue(Invocation& call, atdd::Story& story, bool asks)
      : console_(call.console()), story_(story), asks_(asks) {}

  bool Questions() const {
    const fs::path file = story_.folder().spec_dir() / atdd::kQuestionsFile;
    console_.Line("\n" + atdd::TextIn(file));
    const std::string answers = asks_ ? AskForAnswers(console_) : "";
    if (!answers.empty()) AddAnswers(file, answers);
    if (answers.empty())
      console_.Line(fmt::format("answer in {}, then: {}", ShortPath(file), story_.Command("run")));
    return !answers.empty();
  }

  bool Checkpoint(const atdd::Spec& spec) const {
    for (const auto& [name, text] : atdd::ReadFeatures(story_.folder().spec_dir())) {
      console_.Line(fmt::format("\n── {}\n\n{}", name, TrimEnd(text)));
    }
    if (!spec.review.empty())
      console_.Line(fmt::format("\n── {}\n\n{}", atdd::kReviewFile, TrimEnd(spec.review)));
    const atdd::State& state = story_.state();
    console_.Line(fmt::format("\n{}, in {}, where you can edit them",
                              Counted(spec.scenarios.size(), "scenario"),
                              ShortPath(story_.folder().spec_dir())));
    if (!state.approved_sha256.empty()) console_.Line("they changed after they were approved");
    SayWhatStartsOver(console_, state, spec);
    if (!state.spec_advice.empty()) console_.Line("the reviewer's advice: " + state.spec_advice);
    if (asks_ && AskAtCheckpoint()) return true;
    console_.Line(fmt::format("next: {}\n  or: {} 'what to change'", story_.Command("approve"),
                              story_.Command("atdd regenerate")));
    return false;
  }

  bool Merges(Strings& merge_anyway) const {
    const std::size_t before = merge_anyway.size();
    for (const atdd::ScenarioState* scenario : story_.state().InOrder()) {
      if (scenario->is_settled() || !scenario->pull) continue;
      console_.Line(fmt::format("{} waits for you: {}", scenario->filed.slug, scenario->pull->url));
      if (!HasWebPage(scenario->pull->url))
        SayHowToMerge(console_, story_.forge(), story_.forge().GetPull(scenario->pull->number));
      if (asks_ && AskYesOrNo(console_, "Merge it, once its checks and reviews allow?"))
        merge_anyway.push_back(scenario->filed.slug);
    }
    if (merge_anyway.size() == before)
      console_.Line("next: merge it, then: " + story_.Command("run"));
    return merge_anyway.size() > before;
  }

 private:
  bool AskAtCheckpoint() const {
    for (;;) {
      const std::string reply(
          Trim(console_.Ask("OK, REGENERATE <reason>, or nothing to stop for now: ").value_or("")));
      const std::string word = Lowercase(reply.substr(0, reply.find(' ')));
      if (reply.empty() || word == "n" || word == "no") return false;
      if (word == Lowercase(reply) && Has(Strings{"ok", "y", "yes"}, word)) {
        atdd::Approve(story_);
        return true;
      }
      if (word == "regenerate" && reply.size() > word.size()) {
        atdd::Regenerate(story_, reply.substr(word.size()));
        return true;
      }
    }
  }

  Console& console_;
  atdd::Story& story_;
  bool asks_;
};

int ReportStoryStop(Invocation& call, atdd::Story& story, const engine::Stop& stop) {
  Console& console = call.console();
  console.Progress(fmt::format("bottega {}: {}", call.name(), StoppedText(stop)));
  console.Progress("receipts: " + ShortPath(story.folder().directory()));
  if (const std::string advice = stop::AdviceOn(stop); !advice.empty())
    console.Progress("hint: " + advice);
  console.Progress("resume with: " +
                   CommandOf(atdd::NextMoveOfStory(Need::kWork, stop), story.slug()));
  return kExitStopped;
}

int ReportPresented(Console& console, atdd::Story& story) {
  const atdd::Presented& pull = *story.state().final_pull;
  console.Line(ScenarioTable(story.state()) + "\n\n" + pull.url);
  if (pull.is_merged || pull.is_complete) {
    console.Line(pull.is_merged ? "it is merged" : "review it, and merge it yourself");
    if (!pull.is_merged && !HasWebPage(pull.url))
      SayHowToMerge(console, story.forge(), story.forge().GetPull(pull.number));
    return kExitDone;
  }
  console.Line("it is a draft, for the escalations in " +
               ShortPath(story.folder().spec_dir() / "escalations.md"));
  for (const atdd::ScenarioState* scenario : story.state().InOrder()) {
    if (scenario->escalation) console.Line("next: " + scenario->NextCommand(story.slug()));
  }
  return kExitStopped;
}

}  // namespace

void SayWhatStartsOver(Console& console, const atdd::State& state, const atdd::Spec& spec) {
  const Strings slugs = state.MergedThatChange(spec.scenarios);
  if (!slugs.empty())
    console.Line("these were merged, and start over as they changed: " + Join(slugs, ", "));
}

int DriveStory(Invocation& call, atdd::Story& story, atdd::RunOptions options, bool asks) {
  const Dialogue dialogue(call, story, asks);
  for (bool goes_on = true; goes_on;) {
    const atdd::Outcome outcome = atdd::GoOn(story, options);
    options = {.dry_run = options.dry_run, .execute = options.execute};
    switch (outcome.ending) {
      case atdd::Ending::kQuestions:
        goes_on = dialogue.Questions();
        break;
      case atdd::Ending::kCheckpoint:
        goes_on = dialogue.Checkpoint(outcome.spec);
        break;
      case atdd::Ending::kAwaitsMerge:
        goes_on = dialogue.Merges(options.execute.merge_anyway);
        break;
      case atdd::Ending::kPlanned:
        call.console().Line(PlanText(outcome.plan));
        return kExitDone;
      case atdd::Ending::kStopped:
        return ReportStoryStop(call, story, outcome.stop);
      case atdd::Ending::kPresented:
        return ReportPresented(call.console(), story);
    }
  }
  return kExitWaiting;
}

std::string StoryText(Invocation& call, const atdd::Folder& folder) {
  const atdd::State& state = folder.state();
  std::vector<Strings> rows{{"story", folder.slug()},
                            {"stage", sdk::NameOf(atdd::StageOf(state, folder.spec_dir(),
                                                                call.context().paths.profiles))},
                            {"spec", ShortPath(folder.spec_dir())},
                            {"receipts", ShortPath(folder.directory())}};
  if (state.final_pull) rows.push_back({"final pr", state.final_pull->url});
  if (const auto cost = state.total_cost_usd()) rows.push_back({"cost", MoneyText(cost)});
  return Table(rows) + (state.filed ? "\n\n" + ScenarioTable(state) : "");
}

std::string ScenarioText(const atdd::Folder& folder, const std::string& slug) {
  const atdd::ScenarioState& scenario = folder.state().scenarios.at(slug);
  const std::string name = folder.slug() + "/" + slug;
  const auto stop = scenario.position.stop();

  return Field("scenario", name) + Field("status", scenario.status()) +
         Field("phase", scenario.phase()) + Field("stopped", stop ? StopText(*stop) : "") +
         Field("issue", scenario.filed.issue.reference) + Field("branch", scenario.branch) +
         Field("pr", scenario.pull ? scenario.pull->url : "") +
         Field("next", stop ? scenario.NextCommand(folder.slug()) : "") + "\n" +
         std::string(TrimEnd(scenario.filed.text));
}

bool PrintStoryJson(Invocation& call, const atdd::Folder& folder) {
  if (!call.console().is_json()) return false;
  const atdd::Stage stage =
      atdd::StageOf(folder.state(), folder.spec_dir(), call.context().paths.profiles);
  return PrintJson(call.console(),
                   atdd::StatusView(folder.slug(), folder.state(), folder.spec_dir(), stage));
}

}  // namespace bottega::cli
