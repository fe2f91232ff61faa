#include "core/task/planning.hpp"

#include "core/markdown/embed.hpp"
#include "core/task/plan.hpp"
#include "core/task/turns.hpp"

namespace bottega::task {
namespace {

constexpr const char* kUnattended =
    "Nobody is there to answer questions. Settle each open choice yourself, say in the Overview "
    "what you assumed, and write the plan.";

}  // namespace

std::string Plan(Session& session, const PlanOptions& options) {
  const bool was_cut_short = session.state().phase() == Phase::kPlanning;
  Recover(session);
  session.RequirePhase("plan", {Phase::kNew, Phase::kQuestions, Phase::kPlanned});
  // A planner that finished before bottega died has already answered this command.
  const bool is_answered = was_cut_short && !session.state().stop() && Trim(options.note).empty();
  if (!is_answered) {
    session.agents().Get(session.roles().at(role::kPlanner));
    CheckPrompt(session.context().paths, role::kPlanner);
    Note(session, options.note);
    TakeTurn(session, {.role = role::kPlanner, .remark = options.unattended ? kUnattended : ""});
  }
  const Run& run = session.state().runs.back();
  if (run.outcome != kAskedQuestions) return {};
  return ReadPlannerAnswer(ReadFinalMessage(session.store().RunDir(run))).questions;
}

void Answer(Session& session, const std::string& answers) {
  RequireUtf8(answers, "the answer");
  Document document = session.store().ReadDocument();
  document.Set(Part::kQuestions,
               markdown::Contained(document.Body(Part::kQuestions) + "\n\nAnswer:\n\n" +
                                   markdown::Verbatim(answers)));
  session.store().WriteDocument(document);
}

void Note(Session& session, const std::string& note) {
  if (const auto noted = NoteFor(session.state(), note)) session.store().Record(*noted);
}

}  // namespace bottega::task
