#include "core/campaign/rewritten_trunk.hpp"

#include <fmt/core.h>

#include "core/campaign/status.hpp"
#include "core/git/remote.hpp"
#include "core/git/removed.hpp"
#include "core/landing/rewrites.hpp"

namespace bottega::campaign {

void NoteTrunkCommit(const Board& board, Bookkeeping& record, const std::string& tip) {
  const git::Git& git = board.repository().git();
  const auto trunk = git::LastFetched(git, board.trunk());
  if (!trunk || !git::RemovedForks(git, {record.trunk_commit}, *trunk, tip).empty()) return;
  record.trunk_commit = git.MergeBase(*trunk, tip).value_or("");
}

void RequireNoRemovedTrunk(const Board& board, const std::vector<Entry>& entries,
                           const std::string& branch, const std::string& tip,
                           const std::string& trunk_tip) {
  const std::string remote = git::BaseRemote(board.repository().git());
  Strings recorded;
  for (const Entry& entry : entries) recorded.push_back(entry.record.trunk_commit);
  const Strings forks =
      git::LostForks(board.repository(), {remote, board.trunk(), trunk_tip}, recorded, tip);
  if (!forks.empty()) throw MustBeRebased(remote, branch, board.trunk(), forks.front());
}

void RequireNoRemovedTrunk(const Board& board, const Entry& leaf, const std::string& target) {
  if (target == board.trunk()) return;
  const git::Git& git = board.repository().git();
  const std::string trunk_tip =
      git::RequireOnRemote(board.repository(), git::BaseRemote(git), board.trunk());
  const std::string& merged = leaf.record.merges_in;
  if (!merged.empty() && !git.IsAncestor(merged, trunk_tip)) {
    throw Error(ErrorKind::kStopped,
                fmt::format("this work merges in {}, which was removed from {}",
                            git::Abbreviated(merged), board.trunk()),
                CommandFor("rm", leaf.id()));
  }
  std::vector<Entry> lineage = board.AncestorsOf(leaf);
  lineage.push_back(leaf);
  std::ranges::reverse(lineage);
  if (const auto tip = git::LastFetched(git, target))
    RequireNoRemovedTrunk(board, lineage, target, *tip, trunk_tip);
}

}  // namespace bottega::campaign
