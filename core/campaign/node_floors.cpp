// The manifest's predicates.
#include <fmt/core.h>

#include "core/campaign/node.hpp"
#include "core/campaign/standing.hpp"
#include "core/floors/change.hpp"
#include "core/git/remote.hpp"
#include "core/landing/landed.hpp"
#include "core/markdown/embed.hpp"

namespace bottega::campaign {
namespace {

using engine::Answer;
using engine::FloorChecked;

FloorChecked Finding(Answer answer, const std::string& detail) {
  return {.answer = answer,
          .label = answer == Answer::kPass ? "passed" : sdk::NameOf(answer),
          .detail = detail};
}

FloorChecked CheckDecisions(const Entry& entry) {
  const Decisions staged = entry.Staged();
  if (!staged.autonomy && !staged.delivery) return Finding(Answer::kPass, "no decision is staged");
  return Finding(Answer::kPending, "the decisions that the grill staged are not applied");
}

}  // namespace

FloorChecked CampaignNode::Check(const std::string& floor) {
  if (holds_code()) {
    if (std::optional<FloorChecked> checked = lander().Check(floor)) {
      if (floor == landing::kLandedFloor && checked->answer == Answer::kPass) {
        record().landed_in = board_.repository().git().Run(
            {"rev-parse",
             fmt::format("refs/remotes/{}/{}", board_.forge().base_remote(), target_)});
      }
      return *checked;
    }
  }
  FloorChecked checked = CheckOwn(floor);
  checked.floor = floor;
  checked.subject = Subject();
  return checked;
}

FloorChecked CampaignNode::CheckOwn(const std::string& floor) {
  const auto [name, argument] = ParseVerification(floor);
  if (name == predicate::kFileExists) return CheckFile(argument);
  if (name == predicate::kCommand) return CheckCommand(argument);
  if (name == predicate::kDecisionsApplied) return CheckDecisions(entry_);
  if (name == predicate::kReviewVerdicts) return CheckVerdict();
  if (name == predicate::kFanOutRecorded) return CheckFanOut();
  if (name == predicate::kChildrenTerminal) return CheckChildrenTerminal();
  if (name == predicate::kChildrenLanded) return CheckChildrenLanded();
  if (name == landing::kPullFloor) return CheckCampaignPull();

  FollowTarget();
  const Snapshot now = workspace().Current();
  if (name == floors::kChange) return floors::CheckChange(workspace(), progress().base_commit);
  if (crew().settings().test_cmd.empty()) return Finding(Answer::kEscalate, "no test_cmd is set");
  floors::TestFloor tests = Tests(progress().checks);
  return name == floors::kFreshTests ? tests.CheckFresh(now.head, now.tree) : tests.Check(name);
}

FloorChecked CampaignNode::CheckFile(const std::string& path) {
  if (path.empty()) {
    const std::string step = record().step();
    if (Trim(Document(step)).empty()) return Finding(Answer::kRefuse, step + " has no document");
    return Finding(Answer::kPass, "the node holds the document of " + step);
  }
  FollowTarget();
  const std::string object =
      workspace().Current().tree + ":" + fs::path(path).lexically_normal().string();
  if (workspace().git().Ask({"cat-file", "-t", object}) == "blob")
    return Finding(Answer::kPass, "the branch holds " + markdown::CodeSpan(path));
  return Finding(Answer::kRefuse, "the branch lacks the file " + markdown::CodeSpan(path));
}

FloorChecked CampaignNode::CheckCommand(const std::string& line) {
  FollowTarget();
  floors::TestFloor floor = Tests(progress().checks);
  ShellCommand command = floor.CommandFor(floors::kTests, {});
  command.line = line;
  FloorChecked checked = floor.RunOnce(predicate::kCommand, command);
  if (checked.answer == Answer::kRefuse && floor.exit_code() != 1) {
    checked.answer = Answer::kEscalate;
    checked.detail += "; see " + checked.log;
  }
  reporter().Progress(checked.detail);
  return checked;
}

FloorChecked CampaignNode::CheckVerdict() {
  const std::string step = record().step();
  const auto work = position().work.find(step);
  const bool is_ready = work != position().work.end() && work->second.signal == engine::kReady &&
                        work->second.subject == Subject();
  if (!is_ready) return Finding(Answer::kRefuse, step + " has not accepted the work as it stands");
  return Finding(Answer::kPass, fmt::format("{} accepted this very work: {}", step,
                                            markdown::CodeSpan(work->second.reason)));
}

FloorChecked CampaignNode::CheckFanOut() {
  if (!record().is_container()) return Finding(Answer::kEscalate, "no fan-out is recorded");
  const std::string mismatch =
      board_.Read([&](const Forest& forest) { return MismatchOf(forest, entry_); });
  if (!mismatch.empty()) return Finding(Answer::kEscalate, mismatch);
  return Finding(Answer::kPass, "the tracker lists exactly the children of its fan-out");
}

FloorChecked CampaignNode::CheckChildrenTerminal() {
  const Strings open =
      board_.Read([&](const Forest& forest) { return OpenChildren(forest, entry_); });
  if (!open.empty()) return Finding(Answer::kPending, "waiting for its children");
  board_.ListBelow(entry_.id());  // One that was added by hand may have no label.
  const FloorChecked fan_out = CheckFanOut();
  return fan_out.answer == Answer::kPass ? Finding(Answer::kPass, "its children are closed")
                                         : fan_out;
}

FloorChecked CampaignNode::CheckChildrenLanded() {
  const git::Git& git = board_.repository().git();
  const std::string tip = FreshTip();
  const std::vector<Entry> leaves = board_.Read([&](const Forest& forest) {
    std::vector<Entry> copies;
    for (const Entry* below : forest.Descendants(entry_.id())) {
      if (!below->record.dropped) copies.push_back(*below);
    }
    return copies;
  });
  for (const Entry& leaf : leaves) {
    if (!IsSettled(leaf)) return Finding(Answer::kEscalate, leaf.id() + " is not closed");
    const std::string& landed_in = leaf.record.landed_in;
    if (landed_in.empty() || (git.FindCommit(landed_in) && HoldsWorkOf(git, tip, landed_in)))
      continue;
    return Finding(Answer::kEscalate,
                   fmt::format("{} no longer holds {}, in which {} had landed; put that back, or "
                               "go on without the proof: {} --drop",
                               target_, git::Abbreviated(landed_in), leaf.id(),
                               CommandFor("unpark", leaf.id())));
  }
  return Finding(Answer::kPass, "the work of every child is on " + target_);
}

}  // namespace bottega::campaign
