#include "core/atdd/final_pull.hpp"

#include <fmt/core.h>

#include "core/atdd/sync.hpp"
#include "core/landing/proposal.hpp"
#include "core/markdown/embed.hpp"
#include "core/markdown/inert.hpp"

namespace bottega::atdd {
namespace {

constexpr const char* kIncompleteLabel = "incomplete";

std::string NameOf(const ScenarioState& scenario) {
  const FiledScenario& filed = scenario.filed;
  return filed.issue.reference + " " +
         markdown::Inert(markdown::CodeSpan(filed.title.empty() ? filed.slug : filed.title));
}

std::string BlockingSection(const State& state) {
  Strings holes;
  for (const ScenarioState* scenario : state.InOrder()) {
    if (!scenario->escalation) continue;
    holes.push_back(fmt::format("- {}, at {}: {}", NameOf(*scenario), scenario->escalation->phase,
                                markdown::CodeSpan(scenario->escalation->reason)));
  }
  if (holes.empty()) return {};
  return fmt::format(
      "## ⚠️ Incomplete — {} scenario(s) escalated, not implemented\n\nThis branch lacks part of "
      "the story. "
      "Each issue below has the details.\n\n{}\n\n"
      "Retry each, or decide to do without it, before you merge this into {}.\n\n",
      holes.size(), Join(holes, "\n"), markdown::CodeSpan(state.opened->trunk));
}

/// Quotes escalations.md, which is never committed, so that colleagues can read it.
std::string EscalationsSection(Story& story) {
  constexpr std::size_t kShownBytes = 8000;
  const std::string text = TextIn(story.folder().spec_dir() / "escalations.md");
  if (Trim(text).empty()) return {};
  return fmt::format("### escalations.md\n\n{}\n\n",
                     markdown::Fenced(Clipped(Printable(text), kShownBytes)));
}

std::string ScenarioList(const State& state) {
  std::string list;
  for (const ScenarioState* scenario : state.InOrder()) {
    std::string fate =
        scenario->escalation ? "escalated" : fmt::format("merged in #{}", scenario->pull->number);
    if (scenario->is_merged() && scenario->tests.was_delivered) {
      fate += "; an earlier scenario had already delivered the behaviour, so it adds only its test";
    }
    list +=
        fmt::format("- [{}] {}: {}\n", scenario->escalation ? ' ' : 'x', NameOf(*scenario), fate);
  }
  const std::vector<const ScenarioState*> specified = state.InOrder();
  for (const auto& [slug, scenario] : state.scenarios) {
    if (!scenario.is_merged() || Has(specified, &scenario)) continue;
    list +=
        fmt::format("- {}: merged in #{}, and then dropped from the spec; its code is still here\n",
                    NameOf(scenario), scenario.pull->number);
  }
  return list;
}

std::string FinalBody(const State& state, const Spec& spec) {
  const char* verb = BlockingSection(state).empty() ? "Closes" : "Part of";
  std::string body = fmt::format(
      "## Goal\n\n{}\n\n{}\n\n## Scenarios\n\n{}\nThe approved spec is in {}.\n\n{} {}\n",
      markdown::Inert(markdown::Contained(spec.context.goal_text)),
      markdown::Inert(markdown::Contained(spec.context.user_story)), ScenarioList(state),
      markdown::CodeSpan(state.opened->spec_folder + "/"), verb, state.filed->us.reference);
  if (!state.told.issue.empty()) body += fmt::format("{} {}\n", verb, state.told.issue);
  return body;
}

void RecordPresented(Story& story, const Presented& presented) {
  if (story.state().final_pull != presented) story.folder().Record(presented);
}

}  // namespace

void PresentStory(Story& story, const Spec& spec) {
  const State& state = story.state();
  const Forge& forge = story.forge();
  const bool is_complete = std::ranges::all_of(state.InOrder(), &ScenarioState::is_merged);
  const std::string title =
      Clipped(fmt::format("[US] {}: {}", story.slug(),
                          story.session().PlainTextForForge(spec.context.goal)),
              230);
  Body body{.alarm = is_complete ? "" : BlockingSection(state) + EscalationsSection(story),
            .disclosure = {.known_failures = state.disclosure.known_failures},
            .opening = FinalBody(state, spec)};
  for (const auto& [slug, scenario] : state.scenarios) {
    body.disclosure.Gather(scenario.earlier_merges);
    if (scenario.is_merged()) body.AddPiece(scenario, fmt::format("#{}", scenario.pull->number));
  }
  if (!state.checks.empty()) body.evidence = proof::Evidence{{state.checks.back()}};
  BranchPull final_pull(story.session(), forge, state.filed->integration_branch,
                        state.opened->trunk);
  if (!final_pull.is_open()) IntegrationTip(story);  // Throws a clear error if the branch is gone.
  const sdk::Pull& pull = final_pull.Ensure({title, body, !is_complete});

  // Edit only on a change: a person may have made it ready, or a draft, on purpose.
  const Presented presented{pull.number, pull.url, is_complete};
  if (state.final_pull != presented) {
    sdk::EditPull edit{.draft = !is_complete, .add_labels = story.Labels()};
    edit.add_labels.emplace_back("integration");
    (is_complete ? edit.remove_labels : edit.add_labels).emplace_back(kIncompleteLabel);
    forge.Edit(pull, edit);
  }
  RecordPresented(story, presented);
}

bool IsStoryMerged(Story& story) {
  if (!story.state().final_pull) return false;
  Presented presented = *story.state().final_pull;
  presented.is_merged = presented.is_merged ||
                        story.forge().GetPull(presented.number).state == sdk::PullState::kMerged;
  RecordPresented(story, presented);
  return presented.is_merged;
}

}  // namespace bottega::atdd
