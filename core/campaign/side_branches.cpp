#include "core/campaign/side_branches.hpp"

#include <fmt/format.h>

#include "core/campaign/rewritten_trunk.hpp"
#include "core/forge/own_part.hpp"
#include "core/git/remote.hpp"
#include "core/landing/landed.hpp"
#include "core/landing/proposal.hpp"
#include "core/landing/unproved_target.hpp"
#include "core/markdown/embed.hpp"

namespace bottega::campaign {
namespace {

struct SideBranch {
  std::vector<Entry> tasks;  ///< The single tasks that have landed on the branch.
  bool is_owed = false;
  bool is_a_campaigns = false;  ///< If so, that campaign's final pull request carries the tasks.
};

std::map<std::string, SideBranch> SideBranchesIn(const Forest& forest) {
  std::map<std::string, SideBranch> branches;
  for (const Entry& entry : forest.entries()) {
    const Record& record = entry.record;
    if (record.target.empty() || record.dropped) continue;
    SideBranch& branch = branches[record.target];
    if (record.entry_route != EntryRoute::kTask && !entry.issue.closed)
      branch.is_a_campaigns = true;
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
    if (record.entry_route == EntryRoute::kTask && (record.target == branch || lacks_target))
      parked.push_back(entry.id());
  }
  return parked;
}

Body SideBranchBody(const Board& board, const std::vector<Entry>& tasks) {
  Body body{
      .opening =
          "## The tasks on this branch\n\nEach was proved and reviewed when it landed there.\n\n"};

  for (const Entry& task : tasks) {
    const Progress& progress = task.record.progress;
    body.AddPiece(progress, board.tracker().ReferenceTo(task.issue));
    body.opening += fmt::format("- {} {}: {}\n", board.tracker().ReferenceTo(task.issue),
                                markdown::CodeSpan(task.issue.title),
                                progress.pull ? progress.pull->url : task.record.landed_in);
  }

  return body;
}

// Returns false if the pull request has to wait for parked tasks.
bool ProposeSideBranch(Board& board, const std::string& branch, std::vector<Entry> tasks) {
  const git::Git& git = board.repository().git();
  const Forge forge = board.forge().WithinBase();
  const auto tip = git::TipOnRemote(board.repository(), forge.base_remote(), branch);
  const std::string trunk =
      git::RequireOnRemote(board.repository(), forge.base_remote(), board.trunk());
  std::erase_if(tasks, [&](const Entry& task) {
    return git.FindCommit(task.record.landed_in) && HoldsWorkOf(git, trunk, task.record.landed_in);
  });
  const std::vector<sdk::Pull> earlier = forge.PullsFrom(branch);
  const auto last = std::ranges::find(earlier, board.trunk(), &sdk::Pull::base);
  if (last != earlier.end() && last->state == sdk::PullState::kClosed && HasOwnPart(last->body))
    return true;
  const bool is_open = last != earlier.end() && last->state == sdk::PullState::kOpen;
  if (!tip || tasks.empty()) return true;
  RequireNoRemovedTrunk(board, tasks, branch, *tip, trunk);
  const Strings parked = board.Read(ParkedOnTheWayTo, branch);
  if (!is_open && !parked.empty()) {
    board.reporter().Progress(
        fmt::format("{} is proposed to {} once these are unparked or dropped: {}", branch,
                    board.trunk(), Summarize(parked)));
    return false;
  }
  Body body = SideBranchBody(board, tasks);
  if (UnprovedTarget(board.session(), branch).LastProved(*tip) != *tip)
    body.caveats.push_back(
        {"The branch is not as its last batch was proved, so run the suite on it."});
  BranchPull proposed(board.session(), forge, branch, board.trunk());
  if (!is_open) proposed.Disregard();
  const sdk::Pull& pull =
      proposed.Ensure({fmt::format("Merge {} into {}", branch, board.trunk()), body});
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
      auto entry = task.record.is_owed_to_trunk ? board.store().TryLock(task.id()) : std::nullopt;
      if (!entry) continue;
      entry->bookkeeping().is_owed_to_trunk = false;
      entry->Save();
    }
  }
}

}  // namespace bottega::campaign
