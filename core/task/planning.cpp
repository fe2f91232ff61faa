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

std::string RemarkFor(const State& state, const PlanOptions& options) {
  Strings remarks;
  if (options.unattended) remarks.emplace_back(kUnattended);
  if (state.last_runs.contains(role::kImplementer)) remarks.emplace_back(kHasWork);
  if (!options.fault.empty())
    remarks.push_back(fmt::format("Your last answer could not be used: {}. Answer again, in full.",
                                  options.fault));
  return Join(remarks, "\n\n");
}

}  // namespace

void BeginPlan(Task& task, const PlanOptions& options) {
  const State& state = task.state();
  const bool was_cut_short = state.phase() == Phase::kPlanning;
  const bool has_note = !Trim(options.note).empty();
  task.Announce(options.on_run);
  task.Settle();
  if (state.phase() != Phase::kStopped || !has_note)
    task.RequirePhase("plan", {Phase::kNew, Phase::kQuestions, Phase::kPlanned});

  // A planner that finished before bottega died or was stopped has already answered this command.
  if (was_cut_short && state.runs.back().status == "ok" && !has_note) {
    task.Unpark();
    return options.on_run(state.runs.back());
  }
  const Bindings planner{{role::kPlanner, task.roles().at(role::kPlanner)}};
  Preflight(task.run(), {.roles = UsesOf(planner)});
  Note(task, options.note);
  if (state.approval) task.folder().Record(Unapproved{});
  task.AskPlanner(RemarkFor(state, options));
}

std::string OpenQuestions(Task& task) {
  const State& state = task.state();
  if (state.stop() || state.runs.empty() || state.runs.back().outcome != kAskedQuestions) return {};
  return ReadPlannerAnswer(ReadFinalMessage(task.folder().RunDir(state.runs.back()))).questions;
}

std::string FaultInAnswer(Task& task, bool unattended) {
  const State& state = task.state();
  if (const auto stop = state.stop()) return stop->reason == kPlanIncomplete ? stop->detail : "";
  if (state.phase() == Phase::kQuestions)
    return unattended ? "it asks questions, which nobody can answer" : "";
  const bool has_work = state.last_runs.contains(role::kImplementer);
  return Join(ProblemsWithPlan(task.folder().ReadDocument(), !has_work), "; ");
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
