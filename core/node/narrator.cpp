#include "core/node/narrator.hpp"

#include "core/system/amounts.hpp"

namespace bottega {
namespace {

std::string OutcomeText(const engine::WorkFinished& finished) {
  if (finished.failure) return finished.failure->reason + ": " + finished.failure->detail;
  if (finished.signal.empty()) return "done";
  return finished.reason.empty() ? finished.signal : finished.signal + ": " + finished.reason;
}

}  // namespace

void Narrator::Tell(const NodeEvent& event, const Progress& progress) {
  const auto* proof = std::get_if<engine::Proof>(&event);
  if (proof == nullptr) EndWait();
  for (const engine::Finding& finding : progress.disclosure.findings) {
    if (proof != nullptr && proof->passes() && finding.floor == proof->floor &&
        !finding.is_accepted())
      reporter_.Progress(fmt::format("finding {}: {}", finding.name, finding.detail));
  }
  if (of_runs_) return of_runs_(event);

  if (proof != nullptr) TellOfFloor(*proof);
  const auto* started = std::get_if<engine::WorkStarted>(&event);
  if (started != nullptr && started->run != 0)
    reporter_.Starting(fmt::format("{} is working ({})", started->worker, started->model));
  if (const auto* finished = std::get_if<engine::WorkFinished>(&event)) TellOfWork(*finished);
}

void Narrator::TellOfFloor(const engine::Proof& proof) {
  if (!proof.command.empty()) return;  // A command reports its own progress as it runs.
  if (proof.answer == engine::Answer::kPending) return reporter_.Starting(proof.detail);
  if (!proof.passes() && proof.label != proof::kNotTried) reporter_.Progress(proof.detail);
}

void Narrator::TellOfWork(const engine::WorkFinished& finished) {
  if (finished.run != 0) {
    reporter_.Progress(fmt::format("{:03} {} → {} ({})", finished.run, finished.worker,
                                   OutcomeText(finished), DurationText(finished.duration_ms)));
  } else if (!finished.reason.empty()) {
    reporter_.Progress(finished.reason);
  }
}

void Narrator::ShowWait(const std::string& detail, EpochSeconds until) {
  Activity wait{.name = "waiting", .detail = detail, .is_wait = true};
  if (until != 0) wait.until = until;
  if (!wait_line_) wait_line_ = reporter_.Show(wait);
  if (wait_line_) wait_line_->Update(wait);
}

}  // namespace bottega
