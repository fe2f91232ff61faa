#include "core/atdd/escalation.hpp"

#include <fmt/core.h>

#include "core/markdown/embed.hpp"
#include "core/system/hash.hpp"

namespace bottega::atdd {
namespace {

constexpr std::size_t kReportBytes = 12000;
constexpr std::size_t kDiffBytes = 6000;
constexpr std::size_t kMostDiffs = 5;

std::string Quoting(std::string_view text, std::size_t size) {
  return markdown::Fenced(Clipped(Printable(text), size)) + "\n\n";
}

/// The role or check that stopped the scenario.
std::string CulpritOf(const ScenarioState& scenario) {
  const engine::Parked& parked = *scenario.position.parked;
  if (!parked.worker.empty()) return parked.worker;
  for (const auto& [floor, checked] : scenario.position.floors) {
    if (!checked.passes() && checked.label != proof::kNotTried) return "the floor " + floor;
  }
  return scenario.phase();
}

std::string Findings(const ScenarioNode& node) {
  std::string findings;
  for (const auto& [source, setback] : node.state().setbacks) {
    const std::string words =
        setback.run == 0 ? EvidenceText(setback.detail, setback.log)
                         : setback.detail + "\n\n" + node.node().MessageOf(setback.run, source);
    findings += fmt::format("### The last word of {}\n\n{}", source, Quoting(words, kReportBytes));
  }
  return findings;
}

std::string WaysOn(const ScenarioState& scenario, const std::string& name) {
  std::string ways = fmt::format("To try again: `{}`\n\n", CommandOf({Verb::kResume}, name));
  const Strings accept = AcceptArguments(scenario.disclosure.findings);
  if (accept.empty()) return ways;
  return ways + fmt::format("To accept its findings, and go on with the work as it is: {}\n\n",
                            markdown::CodeSpan(CommandOf({Verb::kResume, accept}, name)));
}

std::string AttemptDiffs(const ScenarioNode& node) {
  const git::Git& git = node.node().repository().git();
  const ScenarioState& scenario = node.state();
  Strings attempts;
  std::string before = scenario.start_tree;
  for (const engine::WorkFinished& run : scenario.runs) {
    if (node.node().route().TakesVerdictOf(run.worker)) continue;
    std::string diff;
    git::WriteDiff(git, std::exchange(before, run.subject), run.subject,
                   [&](std::string_view bytes) {
                     if (diff.size() <= kDiffBytes) diff += bytes;
                   });
    attempts.push_back(fmt::format("### What {} changed\n\n{}", RunName(run.run, run.worker),
                                   diff.empty() ? "Nothing.\n\n" : Quoting(diff, kDiffBytes)));
  }
  if (attempts.size() > kMostDiffs) attempts.erase(attempts.begin(), attempts.end() - kMostDiffs);
  return Join(attempts, "");
}

}  // namespace

void Escalate(Story& story, ScenarioNode& node) {
  const ScenarioState& scenario = node.state();
  if (!scenario.needs_escalation()) return;
  const engine::Stop& stop = scenario.position.parked->stop;
  const std::string& slug = scenario.filed.slug;
  const Escalated escalated{
      .phase = scenario.phase(),
      .reason = Clipped(
          OneLine(fmt::format("{}: {} ({})", CulpritOf(scenario), stop.detail, stop.reason)), 500),
      .artifacts =
          fmt::format("{}/escalation-{}.md", node.CycleFolder(), scenario.escalations + 1)};
  const std::string report = story.session().masker().Mask(
      fmt::format("ESCALATED: scenario {} stopped at {}.\n\n{}{}{}{}", slug, escalated.phase,
                  Quoting(escalated.reason, kReportBytes),
                  WaysOn(scenario, node.node().spec().name), Findings(node), AttemptDiffs(node)));
  const fs::path file = story.folder().worktree() / escalated.artifacts;
  fs::create_directories(file.parent_path());
  WriteFile(file, report);

  const std::string key = fmt::format("escalated/{}/{}", scenario.escalations + 1,
                                      Sha256(scenario.updated_at).substr(0, 8));
  story.tracker().Comment(scenario.filed.issue.id, report, key);
  story.tracker().Edit(scenario.filed.issue.id, {.activity = sdk::Activity::kHeldUp});
  if (scenario.pull) story.forge().Comment(scenario.pull->number, report, key);

  const std::string message =
      fmt::format("ATDD {}: scenario {} ({}) escalated at {}: {}", story.slug(), slug,
                  scenario.filed.issue.reference, escalated.phase, escalated.reason);
  story.reporter().Warning(message);
  story.session().Notify(message);  // Before recording, so that a crash cannot lose the message.
  story.folder().Record(slug, escalated);
  ListEscalation(story, scenario);
}

void ListEscalation(Story& story, const ScenarioState& scenario) {
  const Escalated& escalated = *scenario.escalation;
  const std::string entry = fmt::format(
      "- scenario: {} · issue: #{} · pr: {} · phase: {} · at: {}\n  reason: {}\n  artifacts: {}\n",
      scenario.filed.slug, scenario.filed.issue.id,
      scenario.pull ? fmt::format("#{}", scenario.pull->number) : "—", escalated.phase,
      scenario.escalated_at, escalated.reason, escalated.artifacts);
  const auto lock = story.folder().Lock();
  const fs::path file = story.folder().spec_dir() / "escalations.md";
  const std::string earlier = TextIn(file);
  if (Contains(earlier, TrimEnd(entry))) return;
  WriteFile(file, earlier.empty() ? entry : std::string(TrimEnd(earlier)) + "\n" + entry);
}

}  // namespace bottega::atdd
