#include "core/task/turns.hpp"

#include <fmt/core.h>

#include "core/dispatch/assess.hpp"
#include "core/markdown/embed.hpp"
#include "core/task/approval.hpp"
#include "core/task/plan.hpp"

namespace bottega::task {
namespace {

constexpr std::size_t kMaxMessageBytes = 6 * kMebibyte;

/// Of the agent's copy, only the ticks count. A copy that is gone or unreadable has none.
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
    finished.failure = engine::Stop{kPlanIncomplete, detail};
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
  ApplyPlannerAnswer(answer, document);
  finished.signal = answer.plan.empty() ? kAskedQuestions : kWrotePlan;
}

/// Each of these gives the same document when it is done twice, as it may be after a crash.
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

void Conclude(Session& session, const Run& run, Receipt receipt) {
  Store& store = session.store();
  const fs::path run_dir = store.RunDir(run);
  engine::WorkFinished finished = WorkIn(receipt, run.seq);
  Document document = store.ReadDocument();
  if (!finished.failure && session.state().approval && !IsPlanIntact(session.state(), document)) {
    finished.failure =
        engine::Stop{kPlanModified, "the plan changed while the " + run.role + " ran",
                     "undo the edit in task.md, or accept it with: " + session.Command("approve")};
    finished.signal.clear();
    session.reporter().Progress(PlanDiff(store, document));
  }
  const std::string before = document.text();
  if (!finished.failure) ApplyResult(receipt, run_dir, document, finished);
  if (document.text() != before) store.WriteDocument(document);
  WriteFile(DocumentAfter(run_dir), session.site().masker.Mask(document.Saved()));

  if (finished.failure != receipt.failure) {
    receipt.failure = finished.failure;
    receipt.status = RunStatus::kFailed;
    WriteReceipt(run_dir, receipt);
  }
  if (finished.failure && finished.failure->reason == stop::kRoleModifiedWorktree) {
    finished.failure->hint =
        fmt::format("to see it: {} --run {}", session.Command("diff"), run.seq);
  }
  store.Record(finished);
}

int NextRunOf(const Store& store) {
  const std::vector<Run>& runs = store.state().runs;
  return std::max(runs.empty() ? 1 : runs.back().seq + 1,
                  NextRunNumber(store.directory() / "runs"));
}

}  // namespace

void TakeTurn(Session& session, const Turn& turn) {
  const Agent& agent = session.agents().Get(session.roles().at(turn.role));
  const Run run{.seq = NextRunOf(session.store()), .role = turn.role};
  const Assignment assignment = AssignmentFor(session, turn, session.store().RunDir(run));
  session.store().Record(engine::WorkStarted{turn.role, run.seq, agent.name, agent.profile.model});
  session.reporter().Starting(
      fmt::format("the {} is working ({})", turn.role, agent.profile.model));
  Conclude(session, run, Dispatch(session.site(), session.workspace(), agent, assignment));
}

bool Recover(Session& session) {
  if (session.state().removed) return false;
  const auto unfinished = session.state().position.unfinished;
  for (const auto& [worker, started] : unfinished) {
    const Run run{.seq = started.run, .role = worker};
    Conclude(
        session, run,
        RecoverDispatch(session.site(), session.workspace(), session.store().RunDir(run), worker));
  }
  if (session.state().phase() != Phase::kRunning) return false;
  session.store().Record(
      engine::Parked{.stop = {stop::kInterrupted, "the bottega that was running it has died"}});
  return true;
}

fs::path DocumentAfter(const fs::path& run_dir) { return run_dir / "task-after.md"; }

}  // namespace bottega::task
