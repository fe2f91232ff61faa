#pragma once

#include "core/dispatch/provision.hpp"

namespace bottega::campaign {

class CampaignNode;

/// The worktree of a node's agents. Created from the target on first use; found again by branch.
class NodeWorktree {
 public:
  explicit NodeWorktree(CampaignNode& node);

  Placement placement();
  void Vacate();
  /// Removes the worktree of a node whose work will not land, and says where any work is saved.
  void SetWorkAside();
  /// Moves a container's worktree to the target's tip, so that checks see what its children landed.
  void FollowTarget();
  void RestartIfWorkIsLost();
  std::string TipOf(const std::string& branch) const;
  /// The target's tip, or the trunk's if a container's target is gone, as after its merge.
  std::string FreshTip() const;

 private:
  void CutAt(const std::string& tip);
  /// Whether the node's branch or worktree differs from its base commit.
  bool HoldsOwnWork();
  std::string StartingCommit();
  fs::path OwnWorktree() const;
  std::optional<fs::path> WorktreeOnBranch() const;
  std::optional<fs::path> TakeSharedWorktree(const std::string& start);

  CampaignNode& node_;
  std::string branch_;  ///< The local branch. Empty until the node has one.
  std::optional<Placement> placement_;
};

}  // namespace bottega::campaign
