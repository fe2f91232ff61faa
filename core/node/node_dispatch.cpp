// A node's dispatches, and what a person is told of its work.
#include <fmt/core.h>

#include "core/dispatch/assess.hpp"
#include "core/markdown/inert.hpp"
#include "core/node/agent_commits.hpp"
#include "core/node/node.hpp"
#include "core/system/interrupt.hpp"

namespace bottega {
namespace {

std::string OutcomeText(const engine::WorkFinished& finished) {
  if (finished.failure) return finished.failure->reason + ": " + finished.failure->detail;
  if (finished.signal.empty()) return "done";
  return finished.reason.empty() ? finished.signal : finished.signal + ": " + finished.reason;
}

/// Requests, issues and logs can hold a secret, and text from a forge can hold bottega's joiners.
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

std::string Node::ProfileAtHand(const std::string& role) {
  const EpochSeconds now = context_.clock.Now();
  const auto free_at = [&](const std::string& profile) {
    return std::max(now, run_.PausedUntil(profile));
  };
  return std::ranges::min(run_.config().WithFallbacks(ProfileOf(role)), {}, free_at);
}

void Node::Dispatch(Strings roles) {
  const engine::Step* step = route_.Find(position().step);
  const Strings signals = step == nullptr ? Strings{} : step->signals;
  if (!policy_.side_by_side) roles.resize(1);
  int first = std::max(NextRunNumber(directory_ / "runs"), progress().highest_run + 1);
  std::vector<const Agent*> agents;
  std::vector<Assignment> assignments;
  std::unique_ptr<WorktreeSetup> setup;
  for (int number = first; const std::string& role : roles) {
    const Agent& agent = run_.AgentOf(ProfileAtHand(role));
    Briefing briefing = Brief(role);
    setup = SetUpFor(roles.size() == 1 ? briefing.duty : Duty::kRunsCommands);
    briefing.role = role;
    briefing.signals = signals;
    briefing.writes_pull_request = role == AuthorRole();
    if (briefing.base.commit.empty()) briefing.base = site().base;
    agents.push_back(&agent);
    assignments.push_back(
        AssignmentOf(briefing, context_.paths, settings(), workspace(), RunDir(number, role)));
    AddCheckLogs(*this, assignments.back());
    CleanForAgent(run_.masker(), assignments.back());
    assignments.back().spent_usd = progress().cost_usd;
    Record(engine::WorkStarted{role, number++, agent.name, agent.profile.model});
  }
  if (route_.TakesVerdictOf(roles.front())) StartCleanRun();
  presence_->BeginDispatch();
  for (const Receipt& receipt : DispatchSideBySide(site(), workspace(), agents, assignments))
    Conclude(first++, receipt);
}

void Node::Recover() {
  for (const auto& [worker, started] : std::map(position().unfinished)) {
    if (started.run == 0) continue;  // An action, which finds its own earlier work.
    Conclude(started.run,
             RecoverDispatch(site(), workspace(), RunDir(started.run, worker), worker));
  }
}

bool Node::HasFallbackFor(const Receipt& receipt) {
  const Strings profiles = run_.config().WithFallbacks(ProfileOf(receipt.role));
  return std::ranges::any_of(profiles, [&](const std::string& profile) {
    return profile != receipt.profile && !Has(failed_profiles_, profile) &&
           run_.PausedUntil(profile) <= context_.clock.Now();
  });
}

bool Node::ArrangeRepeat(const Receipt& receipt) {
  const std::string& reason = receipt.failure->reason;
  if (reason == stop::kInterrupted && presence_ && presence_->was_cut()) return true;
  const bool may_fall_back = reason == stop::kRateLimited || reason == stop::kDispatchFailed;
  const auto repeat =
      RepeatAfter(receipt, policy_,
                  {context_.clock.Now(), run_.PausedUntil(receipt.profile), mishaps_, Interrupted(),
                   presence_ && may_fall_back && HasFallbackFor(receipt)});
  if (!repeat) return false;
  run_.Pause(receipt.profile, repeat->profile_pauses_until);
  backs_off_until_ = repeat->node_backs_off_until;
  if (repeat->is_mishap) ++mishaps_;
  if (repeat->falls_back) {
    mishaps_ = 0;
    failed_profiles_.push_back(receipt.profile);
    reporter_.Progress(fmt::format("profile {} is paused until {}, so {} takes over",
                                   receipt.profile, LocalTime(repeat->profile_pauses_until),
                                   ProfileAtHand(receipt.role)));
  }
  return true;
}

void Node::Conclude(int number, const Receipt& receipt) {
  const InterruptScope whole(nullptr);  // What an agent made is kept, even if it is stopped now.
  UndoUnfitCommits(*this, receipt);
  engine::WorkFinished finished = WorkIn(receipt, number);
  finished.repeats = receipt.failure && ArrangeRepeat(receipt);
  if (!receipt.failure) {
    mishaps_ = 0;
    failed_profiles_.clear();
  }
  if (!finished.accepts.empty() && settings().accept == Acceptor::kPerson) finished.accepts.clear();
  TakeResult(receipt, finished);
  run_.Spend(finished.cost_usd.value_or(0));
  Record(finished);
}

void Node::TakeResult(const Receipt& receipt, engine::WorkFinished& finished) {
  if (receipt.failure) return;
  if (finished.signal.empty() && route_.TakesVerdictOf(receipt.role))
    SendBack(finished, "it gave no signal");
  TakeProduct(RunDir(finished.run, receipt.role), finished);
}

void Node::TellOfFindings(const NodeEvent& event) {
  const auto* proof = std::get_if<engine::Proof>(&event);
  if (proof == nullptr) return;
  for (const engine::Finding& finding : progress().disclosure.findings) {
    if (finding.floor != proof->floor || finding.is_accepted() || !proof->passes()) continue;
    reporter_.Progress(fmt::format("finding {}: {}", finding.name, finding.detail));
  }
}

void Node::Tell(const NodeEvent& event) {
  // A command tells of itself as it runs.
  if (const auto* proof = std::get_if<engine::Proof>(&event);
      proof != nullptr && proof->command.empty()) {
    if (proof->answer == engine::Answer::kPending) {
      reporter_.Starting(proof->detail);
    } else if (!proof->passes() && proof->label != proof::kNotTried) {
      reporter_.Progress(proof->detail);
    }
  }
  const auto* started = std::get_if<engine::WorkStarted>(&event);
  if (started != nullptr && started->run != 0)
    reporter_.Starting(fmt::format("{} is working ({})", started->worker, started->model));
  const auto* finished = std::get_if<engine::WorkFinished>(&event);
  if (finished == nullptr) return;
  if (finished->run == 0) {
    if (!finished->reason.empty()) reporter_.Progress(finished->reason);
    return;
  }
  if (finished->repeats && finished->failure->reason == stop::kRateLimited &&
      PauseBefore({{finished->worker}}) != 0) {
    const std::string profile = ProfileAtHand(finished->worker);
    reporter_.Progress(fmt::format("profile {} is paused until {}", profile,
                                   LocalTime(run_.PausedUntil(profile))));
  }
  reporter_.Progress(fmt::format("{:03} {} → {} ({})", finished->run, finished->worker,
                                 OutcomeText(*finished), DurationText(finished->duration_ms)));
}

fs::path Node::RunDir(int number, const std::string& role) const {
  return directory_ / "runs" / RunName(number, role);
}

std::string Node::MessageOf(int number, const std::string& role) const {
  const fs::path run_dir = RunDir(number, role);
  return fs::exists(run_dir / "output.md") ? ReadFinalMessage(run_dir) : "";
}

}  // namespace bottega
