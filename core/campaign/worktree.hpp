#pragma once

#include "core/dispatch/provision.hpp"

namespace bottega::campaign {

class CampaignNode;

/// Where a node's agents work: cut from the target when first needed, and found again by its
/// branch.
class NodeWorktree {
 public:
  explicit NodeWorktree(CampaignNode& node);

  Placement placement();
  void Vacate();
  /// Vacates a node whose work, if it has any, will not land, and says where that is kept.
  void SetWorkAside();
  /// For a container, whose floors speak of what its children have landed.
  void FollowTarget();
  void RestartIfWorkIsLost();
  std::string TipOf(const std::string& branch) const;
  /// The target's tip, or the trunk's if a container's target is gone, as after its merge.
  std::string FreshTip() const;

 private:
  void CutAt(const std::string& tip);
  /// Whether its branch or worktree holds more than the commit that it was cut from.
  bool HoldsOwnWork();
  std::string StartingCommit();
  fs::path OwnWorktree() const;
  std::optional<fs::path> WorktreeOnBranch() const;
  std::optional<fs::path> TakeSharedWorktree(const std::string& start);

  CampaignNode& node_;
  std::string branch_;  ///< In this clone. Empty until it has one.
  std::optional<Placement> placement_;
};

}  // namespace bottega::campaign
