// How a node starts its agents and records their results.
#include <fmt/core.h>

#include "core/markdown/inert.hpp"
#include "core/node/agent_commits.hpp"
#include "core/node/node.hpp"
#include "core/system/interrupt.hpp"

namespace bottega {
namespace {

/// Masks secrets, and strips the invisible joiners that bottega put into text sent to a forge.
void CleanForAgent(const Masker& masker, Assignment& assignment) {
  const auto clean = [&](std::string& text) { text = masker.Mask(markdown::WithoutJoiners(text)); };
  clean(assignment.prompt);
  for (auto& [name, text] : assignment.documents) clean(text);
}

}  // namespace

void SendBack(engine::WorkFinished& finished, const std::string& reason) {
  finished.signal = engine::kNeedsWork;
  finished.reason = reason;
}

std::string Node::ProfileOf(const std::string& role) {
  const std::optional<std::string> own = requirements_.ProfileOf(role);
  return own ? *own : session_.config().ProfileFor(role);
}

void Node::Dispatch(Strings roles) {
  if (!session_.policy().side_by_side) roles.resize(1);
  int first = std::max(NextRunNumber(directory() / "runs"), progress().highest_run + 1);
  std::vector<const Agent*> agents;
  std::vector<Assignment> assignments;
  std::unique_ptr<WorktreeSetup> setup;
  for (int number = first; const std::string& role : roles) {
    const Agent& agent = session_.AgentOf(retries_.ProfileAtHand(ProfileOf(role)));
    Briefing briefing = requirements_.Brief(role);
    setup = SetUpFor(roles.size() == 1 ? briefing.duty : Duty::kRunsCommands);
    briefing.role = role;
    briefing.signals = step().signals;
    briefing.writes_pull_request = !spec_.authors.empty() && role == spec_.authors.front();
    if (!progress().feedback.marks.empty()) briefing.feedback_dir = directory();
    if (briefing.base.commit.empty()) briefing.base = job_context().base;
    agents.push_back(&agent);
    assignments.push_back(
        AssignmentOf(briefing, context_.paths, settings(), workspace(), RunDir(number, role)));

    CleanForAgent(session_.masker(), assignments.back());
    assignments.back().spent_usd = progress().cost_usd;
    Record(engine::WorkStarted{role, number++, agent.name, agent.profile.model});
  }
  if (route_.TakesVerdictOf(roles.front())) StartCleanRun();
  active_->BeginDispatch();
  for (const Receipt& receipt : DispatchSideBySide(job_context(), workspace(), agents, assignments))
    Conclude(first++, receipt);
}

void Node::Recover() {
  for (const auto& [worker, started] : std::map(position().unfinished)) {
    if (started.run == 0) continue;  // An action finds its own earlier work when it runs again.
    Conclude(started.run,
             RecoverDispatch(job_context(), workspace(), RunDir(started.run, worker), worker));
  }
}

void Node::Conclude(int number, const Receipt& receipt) {
  const InterruptScope whole(nullptr);  // A `stop` must not lose the agent's result.
  UndoUnfitCommits(*this, receipt);
  engine::WorkFinished finished = WorkIn(receipt, number);
  const bool was_cut =
      stop::Takes(receipt.failure, stop::Cure::kRepeat) && active_ && active_->was_cut();
  finished.repeats =
      was_cut || retries_.Repeats(receipt, active_ ? ProfileOf(receipt.role) : receipt.profile,
                                  active_ != nullptr);
  if (!finished.accepts.empty() && settings().accept == Acceptor::kPerson) finished.accepts.clear();
  if (!receipt.failure && step().subject == engine::Subject::kNone) finished.subject.clear();
  if (!receipt.failure && finished.signal.empty() && spec_.silence_objects &&
      route_.TakesVerdictOf(receipt.role))
    SendBack(finished, "it gave no signal");
  requirements_.TakeProduct(receipt, RunDir(number, receipt.role), finished);
  session_.Spend(finished.cost_usd.value_or(0));
  Record(finished);
  if (finished.repeats && !spec_.tell_of_runs &&
      stop::Takes(finished.failure, stop::Cure::kAwaitLimit) && PauseBefore(receipt.role) != 0) {
    const std::string profile = retries_.ProfileAtHand(ProfileOf(receipt.role));
    reporter_.Progress(fmt::format("profile {} is paused until {}", profile,
                                   LocalTime(session_.PausedUntil(profile))));
  }
}

fs::path Node::RunDir(int number, const std::string& role) const {
  return directory() / "runs" / RunName(number, role);
}

std::string Node::MessageOf(int number, const std::string& role) const {
  return ReadFinalMessage(RunDir(number, role));
}

}  // namespace bottega
