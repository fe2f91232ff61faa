#include "core/campaign/side_branches.hpp"

#include <fmt/format.h>

#include "core/campaign/rewritten_trunk.hpp"
#include "core/forge/own_part.hpp"
#include "core/git/remote.hpp"
#include "core/landing/landed.hpp"
#include "core/landing/no_ci.hpp"
#include "core/landing/proposal.hpp"
#include "core/landing/unproved_target.hpp"
#include "core/markdown/embed.hpp"

namespace bottega::campaign {
namespace {

struct SideBranch {
  std::vector<Entry> tasks;  ///< The lone ones that have landed there.
  bool is_owed = false;
  bool is_a_campaigns = false;  ///< Whose final pull request will carry them.
};

std::map<std::string, SideBranch> SideBranchesIn(const Forest& forest) {
  std::map<std::string, SideBranch> branches;
  for (const Entry& entry : forest.entries()) {
    const Record& record = entry.record;
    if (record.target.empty() || record.dropped) continue;
    SideBranch& branch = branches[record.target];
    if (record.entry_route != Door::kTask && !entry.issue.closed) branch.is_a_campaigns = true;
    if (record.landed_in.empty()) continue;
    branch.tasks.push_back(entry);
    branch.is_owed = branch.is_owed || record.is_owed_to_trunk;
  }
  return branches;
}

// A direct task with no target parks until it is given one, which may be this branch.
Strings ParkedOnTheWayTo(const Forest& forest, const std::string& branch) {
  Strings parked;
  for (const Entry& entry : forest.entries()) {
    const Record& record = entry.record;
    if (entry.issue.closed || !record.progress.position.parked) continue;
    const bool lacks_target = record.target.empty() && record.delivery == DeliveryMode::kDirect;
    if (record.entry_route == Door::kTask && (record.target == branch || lacks_target))
      parked.push_back(entry.id());
  }
  return parked;
}

Body SideBranchBody(const Board& board, const std::vector<Entry>& tasks) {
  Body body{
      .opening =
          "## The tasks on this branch\n\nEach was proved and reviewed when it landed there.\n\n"};
  Strings with_no_ci;
  for (const Entry& task : tasks) {
    const Progress& progress = task.record.progress;
    body.disclosure.Gather(progress.disclosure);
    body.opening += fmt::format("- {} {}: {}\n", board.tracker().ReferenceTo(task.issue),
                                markdown::CodeSpan(task.issue.title),
                                progress.pull ? progress.pull->url : task.record.landed_in);
    if (progress.had_no_ci()) with_no_ci.push_back(board.tracker().ReferenceTo(task.issue));
  }
  body.opening += "\n" + NoCiSection(with_no_ci);
  return body;
}

// False when the pull request is still owed.
bool ProposeSideBranch(Board& board, const std::string& branch, std::vector<Entry> tasks) {
  const git::Git& git = board.repository().git();
  const Forge forge = board.forge().WithinBase();
  const auto tip = git::TipOnRemote(board.repository(), forge.base_remote(), branch);
  const std::string trunk =
      git::RequireOnRemote(board.repository(), forge.base_remote(), board.trunk());
  std::erase_if(tasks, [&](const Entry& task) {
    return git.FindCommit(task.record.landed_in) && HoldsWorkOf(git, trunk, task.record.landed_in);
  });
  std::optional<sdk::Pull> open;
  for (const sdk::Pull& pull : forge.PullsFrom(branch)) {
    if (pull.base != board.trunk()) continue;
    if (pull.state == sdk::PullState::kClosed && HasOwnPart(pull.body)) return true;
    if (pull.state == sdk::PullState::kOpen) open = pull;
    break;
  }
  if (!tip || tasks.empty()) return true;
  RequireNoRemovedTrunk(board, tasks, branch, *tip, trunk);
  const Strings parked =
      board.Read([&](const Forest& forest) { return ParkedOnTheWayTo(forest, branch); });
  if (!open && !parked.empty()) {
    board.reporter().Progress(
        fmt::format("{} is proposed to {} once these are unparked or dropped: {}", branch,
                    board.trunk(), Summarize(parked)));
    return false;
  }
  if (open) open = forge.FindPull(branch);  // This remembers it, which a crash may have prevented.
  Body body = SideBranchBody(board, tasks);
  if (UnprovedTarget(board.run(), branch).LastProved(*tip) != *tip)
    body.caveats.push_back(
        {"The branch is not as its last batch was proved, so run the suite on it."});
  const sdk::Pull pull = Propose(
      board.run(), forge,
      {branch, board.trunk(), fmt::format("Merge {} into {}", branch, board.trunk()), body}, open);
  board.reporter().Progress(
      fmt::format("the lone tasks on {} wait for you in {}", branch, pull.url));
  return true;
}

}  // namespace

void ProposeSideBranches(Board& board) {
  for (const auto& [branch, side] : board.Read(SideBranchesIn)) {
    if (!side.is_owed) continue;
    if (!side.is_a_campaigns && !ProposeSideBranch(board, branch, side.tasks)) continue;
    for (const Entry& task : side.tasks) {
      const auto lock =
          task.record.is_owed_to_trunk ? board.files().TryLock(task.id()) : std::nullopt;
      if (!lock) continue;
      Entry entry = board.Fresh(task.id());
      entry.record.is_owed_to_trunk = false;
      board.Save(entry);
    }
  }
}

}  // namespace bottega::campaign
