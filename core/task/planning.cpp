#include "core/task/planning.hpp"

#include "core/markdown/embed.hpp"
#include "core/task/briefing.hpp"
#include "core/task/plan.hpp"

namespace bottega::task {
namespace {

constexpr const char* kUnattended =
    "Nobody is there to answer questions. Settle each open choice yourself, say in the Overview "
    "what you assumed, and write the plan.";

}  // namespace

std::string Plan(Task& task, const PlanOptions& options) {
  const bool was_cut_short = task.state().phase() == Phase::kPlanning;
  task.Settle();
  task.RequirePhase("plan", {Phase::kNew, Phase::kQuestions, Phase::kPlanned});
  // A planner that finished before bottega died has already answered this command.
  const bool is_answered = was_cut_short && !task.state().stop() && Trim(options.note).empty();
  if (!is_answered) {
    const Bindings planner{{role::kPlanner, task.roles().at(role::kPlanner)}};
    Preflight(task.run(), {.roles = UsesOf(planner), .warns_of_restrictions = false});
    Note(task, options.note);
    task.DispatchPlanner(options.unattended ? kUnattended : "");
  }
  const Dispatched& run = task.state().runs.back();
  if (run.outcome != kAskedQuestions) return {};
  return ReadPlannerAnswer(ReadFinalMessage(task.folder().RunDir(run))).questions;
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
