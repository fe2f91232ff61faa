#include "core/task/results.hpp"

#include <fmt/core.h>

#include "core/markdown/embed.hpp"
#include "core/task/approval.hpp"
#include "core/task/plan.hpp"

namespace bottega::task {
namespace {

constexpr std::size_t kMaxMessageBytes = 6 * kMebibyte;

/// The items ticked in the agent's copy of task.md. Its other edits to that copy are ignored.
Strings TickedInCopy(const fs::path& run_dir) {
  const fs::path copy = run_dir / "task.md";
  if (!fs::is_regular_file(copy) || fs::file_size(copy) > kMaxDocumentBytes) return {};
  Strings ticked;
  for (const Item& item : Document(ReadBytes(copy)).Items()) {
    if (item.ticked) ticked.push_back(item.id);
  }
  return ticked;
}

void ApplyPlanner(const std::string& message, Document& document, engine::WorkFinished& finished) {
  const auto fail = [&](const std::string& detail) {
    finished.failure = engine::Stop{stop::kPlanIncomplete, detail};
  };
  if (message.size() > kMaxMessageBytes) {
    fail(fmt::format("the planner's answer is over {} MiB", kMaxMessageBytes / kMebibyte));
    return;
  }
  const PlannerAnswer answer = ReadPlannerAnswer(message);
  if (!answer.missing.empty()) {
    fail("the planner asked no questions, and its answer lacks " + Join(answer.missing, ", "));
    return;
  }
  if (!answer.no_change.empty()) {
    constexpr std::size_t kReasonBytes = 1000;
    finished.signal = stop::kNoChangeNeeded;
    finished.reason = Clipped(OneLine(answer.no_change), kReasonBytes);
    return;
  }
  ApplyPlannerAnswer(answer, document);
  finished.signal = answer.plan.empty() ? stop::kAsked : kWrotePlan;
}

/// Idempotent, because a result may be applied twice after a crash.
void ApplyResult(const Receipt& receipt, const fs::path& run_dir, Document& document,
                 engine::WorkFinished& finished) {
  if (receipt.role == role::kImplementer) {
    document.Tick(TickedInCopy(run_dir), true);
    return;
  }
  const std::string message = ReadFinalMessage(run_dir);
  if (receipt.role == role::kPlanner) {
    ApplyPlanner(message, document, finished);
    return;
  }
  document.Set(receipt.role == role::kJudge ? Part::kVerdict : Part::kFindings,
               markdown::Contained(Clipped(message, kMaxMessageBytes)));
  if (receipt.signal) document.Tick(receipt.signal->uncheck, false);
}

}  // namespace

void TakeIntoDocument(Task& task, Receipt receipt, engine::WorkFinished& finished) {
  Folder& folder = task.folder();
  const fs::path run_dir = task.node().RunDir(finished.run, receipt.role);
  Document document = folder.ReadDocument();
  if (!finished.failure && task.state().approval && !IsPlanIntact(task.state(), document)) {
    finished.failure =
        engine::Stop{stop::kPlanModified, "the plan changed while the " + receipt.role + " ran",
                     "undo the edit in task.md, or accept it with: " + task.Command("approve")};
    finished.signal.clear();
    task.reporter().Progress(PlanDiff(folder, document));
  }
  const std::string before = document.text();
  if (!finished.failure) ApplyResult(receipt, run_dir, document, finished);
  if (document.text() != before) folder.WriteDocument(document);
  WriteFile(DocumentAfter(run_dir), task.session().masker().Mask(document.Saved()));

  if (finished.failure != receipt.failure) {
    receipt.failure = finished.failure;
    receipt.status = RunStatus::kFailed;
    WriteReceipt(run_dir, receipt);
  }
  if (stop::Takes(finished.failure, stop::Cure::kReadDiff)) {
    finished.failure->hint =
        fmt::format("to see it: {} --run {}", task.Command("diff"), finished.run);
  }
}

fs::path DocumentAfter(const fs::path& run_dir) { return run_dir / "task-after.md"; }

}  // namespace bottega::task
