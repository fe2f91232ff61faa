#include "core/task/planning.hpp"

#include <fmt/format.h>

#include "core/markdown/embed.hpp"
#include "core/task/briefing.hpp"
#include "core/task/plan.hpp"

namespace bottega::task {
namespace {

constexpr const char* kUnattended =
    "Nobody is there to answer questions. Settle each open choice yourself, say in the Overview "
    "what you assumed, and write the plan.";

constexpr const char* kHasWork =
    "Work on an earlier plan has begun, and is in the worktree. Plan what is still to be done, and "
    "what of that work has to change.";

std::string RemarkFor(const State& state, const std::string& fault, bool can_answer) {
  Strings remarks;
  if (!can_answer) remarks.emplace_back(kUnattended);
  if (state.last_runs.contains(role::kImplementer)) remarks.emplace_back(kHasWork);
  if (!fault.empty())
    remarks.push_back(
        fmt::format("Your last answer could not be used: {}. Answer again, in full.", fault));
  return Join(remarks, "\n\n");
}

}  // namespace

void BeginPlan(Task& task, const std::string& note, const std::string& fault, bool can_answer) {
  const State& state = task.state();
  const bool was_cut_short = state.phase() == Phase::kPlanning;
  const bool has_note = !Trim(note).empty();

  task.Settle();
  if (state.phase() != Phase::kStopped || !has_note)
    task.RequirePhase("plan", {Phase::kNew, Phase::kQuestions, Phase::kPlanned});

  task.FollowRoute(false);
  // A planner that finished before bottega died or was stopped has already answered this command.
  if (was_cut_short && state.runs.back().status == RunStatus::kOk && !has_note) {
    if (state.position.parked) task.folder().Record(engine::Resumed{});
    return;
  }

  const Bindings planner{{role::kPlanner, task.roles().at(role::kPlanner)}};
  Preflight(task.session(), {.roles = UsesOf(planner)});
  task.folder().ReadDocument();  // A missing or huge task.md is refused before any record.
  Note(task, note);
  if (state.approval) task.folder().Record(Unapproved{});
  task.AskPlanner(RemarkFor(state, fault, can_answer));
}

std::string OpenQuestions(Task& task) {
  const State& state = task.state();
  if (state.stop() || state.runs.empty() || state.runs.back().outcome != stop::kAsked) return {};
  return ReadPlannerAnswer(ReadFinalMessage(task.folder().RunDir(state.runs.back()))).questions;
}

std::string FaultInAnswer(Task& task, bool unattended) {
  const State& state = task.state();
  if (const auto stop = state.stop())
    return stop::Takes(stop, stop::Cure::kReplan) ? stop->detail : "";
  if (state.phase() == Phase::kQuestions)
    return unattended ? "it asks questions, which nobody can answer" : "";

  return Join(ProblemsWithPlan(task.folder().ReadDocument(), !state.has_implementer_run()), "; ");
}

void Answer(Task& task, const std::string& answers) {
  RequireUtf8(answers, "the answer");
  Document document = task.folder().ReadDocument();
  document.Set(Part::kQuestions,
               markdown::Contained(document.Body(Part::kQuestions) + "\n\nAnswer:\n\n" +
                                   markdown::Verbatim(answers)));
  task.folder().WriteDocument(document);
}

void Note(Task& task, const std::string& note) {
  if (const auto noted = NoteFor(task.state(), note)) task.folder().Record(*noted);
}

}  // namespace bottega::task
