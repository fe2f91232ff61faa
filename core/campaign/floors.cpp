#include "core/campaign/floors.hpp"

#include <fmt/core.h>

#include "core/campaign/status.hpp"
#include "core/landing/landed.hpp"
#include "core/markdown/embed.hpp"
#include "core/proof/suite/execution.hpp"
#include "core/proof/suite/verdict.hpp"

namespace bottega::campaign {
namespace {

using engine::Answer;
using engine::Proof;

Proof Answered(Answer answer, const std::string& detail) {
  return {.answer = answer, .label = sdk::NameOf(answer), .detail = detail};
}

Proof CheckDecisions(const Entry& entry) {
  if (entry.Staged().empty()) return proof::Passed("no decision is staged");
  return Answered(Answer::kPending, "the decisions that the grill staged are not applied");
}

Proof CheckFile(CampaignNode& node, const std::string& path) {
  if (path.empty()) {
    const std::string step = node.record().step();
    if (Trim(node.Document(step)).empty())
      return Answered(Answer::kRefuse, step + " has no document");
    return proof::Passed("the node holds the document of " + step);
  }
  node.worktree().FollowTarget();
  const std::string object =
      node.node().workspace().Current().tree + ":" + fs::path(path).lexically_normal().string();
  if (node.node().workspace().git().Ask({"cat-file", "-t", object}, git::No::kAnyFailure) == "blob")
    return proof::Passed("the branch holds " + markdown::CodeSpan(path));
  return Answered(Answer::kRefuse, "the branch lacks the file " + markdown::CodeSpan(path));
}

Proof CheckCommand(CampaignNode& node, const proof::FloorInput& input, const std::string& line) {
  // A shell's exit codes for a command that it cannot run or find, which is not the work's fault.
  constexpr std::array kExitsOfNoCommand{126, 127};
  const proof::SuiteRun run = proof::Execute(input, {.tree = input.tree,
                                                     .line = line,
                                                     .name = predicate::kCommand,
                                                     .purpose = "checking",
                                                     .wants_results = false,
                                                     .reuse = proof::Reuse::kOfOrigin,
                                                     .origin = input.tree});
  Proof checked = proof::ProofOf(run, proof::JudgeAlone(run, false));
  if (checked.refuses() && (Has(kExitsOfNoCommand, run.exit_code) || run.timed_out_after)) {
    checked.answer = Answer::kEscalate;
    checked.detail += "; see " + checked.log;
  }
  node.reporter().Progress(checked.detail);
  return checked;
}

Proof CheckVerdict(CampaignNode& node) {
  const std::string step = node.record().step();
  const auto work = node.position().work.find(step);
  const bool is_ready = work != node.position().work.end() &&
                        work->second.signal == engine::kReady &&
                        work->second.subject == node.node().Subject();
  if (!is_ready) return Answered(Answer::kRefuse, step + " has not accepted the work as it stands");
  return proof::Passed(
      fmt::format("{} accepted this very work: {}", step, markdown::CodeSpan(work->second.reason)));
}

Proof CheckFanOut(CampaignNode& node) {
  if (!node.record().is_container()) return Answered(Answer::kEscalate, "no fan-out is recorded");
  const std::string mismatch = node.board().Read(MismatchOf, node.entry());
  if (!mismatch.empty()) return Answered(Answer::kEscalate, mismatch);
  return proof::Passed("the tracker lists exactly the children of its fan-out");
}

Proof CheckChildrenTerminal(CampaignNode& node) {
  const Strings open = node.board().Read(OpenChildren, node.entry());
  if (!open.empty()) return Answered(Answer::kPending, "waiting for its children");
  // Children added by hand may have no label.
  node.board().store().ListBelow(node.entry().id());
  const Proof fan_out = CheckFanOut(node);
  return fan_out.passes() ? proof::Passed("its children are closed") : fan_out;
}

bool SurvivedRewrite(const git::Git& git, const std::string& tip, const Progress& leaf) {
  if (leaf.push) return HoldsChangeOf(git, tip, leaf.push->commit + "^1", leaf.push->commit);
  return leaf.pull && HoldsChangeOf(git, tip, leaf.base_commit, leaf.pull->commit);
}

Proof CheckChildrenLanded(CampaignNode& node) {
  const git::Git& git = node.board().repository().git();
  const std::string tip = node.worktree().FreshTip();
  const std::vector<Entry> leaves = node.board().Read([&](const Forest& forest) {
    std::vector<Entry> copies;
    for (const Entry* below : forest.Descendants(node.entry().id())) {
      if (!below->record.dropped) copies.push_back(*below);
    }
    return copies;
  });
  for (const Entry& leaf : leaves) {
    if (!IsSettled(leaf)) return Answered(Answer::kEscalate, leaf.id() + " is not closed");
    const std::string& landed_in = leaf.record.landed_in;
    if (landed_in.empty() || (git.FindCommit(landed_in) && HoldsWorkOf(git, tip, landed_in)))
      continue;
    if (SurvivedRewrite(git, tip, leaf.record.progress)) continue;
    return Answered(Answer::kEscalate,
                    fmt::format("{} no longer holds {}, in which {} had landed; put that back, or "
                                "go on without the proof: {}",
                                node.target(), git::Abbreviated(landed_in), leaf.id(),
                                CommandFor("rm", leaf.id())));
  }
  return proof::Passed("the work of every child is on " + node.target());
}

}  // namespace

void AddFloors(CampaignNode& node) {
  Node& runner = node.node();
  runner.AddCondition(predicate::kDecisionsApplied, [&] { return CheckDecisions(node.entry()); });
  runner.AddCondition(predicate::kReviewVerdicts, [&] { return CheckVerdict(node); });
  runner.AddCondition(predicate::kFanOutRecorded, [&] { return CheckFanOut(node); });
  runner.AddCondition(predicate::kChildrenTerminal, [&] { return CheckChildrenTerminal(node); });
  runner.AddCondition(predicate::kChildrenLanded, [&] { return CheckChildrenLanded(node); });

  std::set<std::string> added;  // Several steps may ask for the same floor.
  for (const auto& [step, rule] : node.board().manifest().steps) {
    for (const std::string& entry : rule.verify) {
      if (!added.insert(FloorFor(entry)).second) continue;
      const Verification asked = ParseVerification(entry);
      if (asked.predicate == predicate::kFileExists)
        runner.AddCondition(FloorFor(entry),
                            [&node, asked] { return CheckFile(node, asked.argument); });
      if (asked.predicate == predicate::kCommand)
        runner.AddFloor(FloorFor(entry), [&node, asked](const proof::FloorInput& input) {
          return CheckCommand(node, input, asked.argument);
        });
    }
  }
}

}  // namespace bottega::campaign
