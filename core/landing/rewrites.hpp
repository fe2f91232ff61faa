// Follows a person's force-push of a node's base or of its own branch, so that what they removed is
// never pushed again.
#pragma once

#include "core/node/replacement.hpp"

namespace bottega {

/// The branches of one node's work.
struct Branches {
  std::string local;
  std::string remote;  ///< Where its own branch is pushed.
  std::string pushed;  ///< Its name there. Empty if the work goes straight onto its base.
  /// The commit that a person had the work start from, if that has commits of its own.
  std::string given_start;
};

/// One look at the remote: it fetches the node's own branch at most once. `base_tip` is the base as
/// it was just fetched.
class Rewrites {
 public:
  Rewrites(Node& node, Branches branches) : node_(node), branches_(std::move(branches)) {}

  /// Whether the work grew from commits that the base has lost.
  bool IsBaseRewritten(const std::string& base_tip);
  /// Whether the branch on the remote has commits that the work lacks, or has lost some that the
  /// work holds.
  bool HaveOthersPushed(const std::string& base_tip);
  /// The tip of the branch on the remote, if it has commits to merge in. Follow comes first.
  std::optional<std::string> CommitsToMerge();

  /// Changes the work as the force-pushes demand, and says so. False if there was none.
  bool Follow(const std::string& base_tip);
  /// Whether Follow gave up the work for a person's version of it.
  bool took_branch() const { return took_branch_; }
  /// After Follow. False when others have pushed.
  bool PushBranch();

 private:
  bool FollowOwnBranch(const std::string& base_tip);
  bool FollowBase(const std::string& base_tip);
  void TakePersonsVersion(const std::string& base_tip);
  /// For commits that were added to the branch on the remote after the work had left that history.
  void CarryOver(const std::string& superseded, const std::string& base_tip);
  /// Empty if the branch on the remote has none of the work's commits, and so is someone else's.
  std::string PushedPartOf(const std::string& head, const Strings& old_bases);
  std::string Replace(Replacement replacement);

  bool IsOwnBranchRewritten(const std::string& base_tip);
  /// Where `head` forks from what the base has lost.
  Strings OldBasesOf(const std::string& head, const std::string& base_tip) const;
  /// Whether the files grew from a base that both `head` and the base have lost. A purge of all
  /// local branches rewrites the work's branch too, and leaves its files as they were.
  bool HasOnlyFilesOfOldBase(const std::string& head, const std::string& base_tip) const;
  Strings RecordedBases() const;
  /// Nothing until the branch has been pushed.
  const std::optional<std::string>& RemoteTip();
  /// The commit on the remote whose history the work has left, until a push replaces it.
  std::optional<std::string> Superseded();

  const git::Git& git() const { return node_.repository().git(); }
  const Progress& progress() const { return node_.progress(); }
  std::string Head() const { return node_.workspace().Current().head; }

  Node& node_;
  Branches branches_;
  bool took_branch_ = false;
  bool has_fetched_ = false;
  std::optional<std::string> remote_tip_;
};

/// For a `branch` that bottega cannot move itself, and that grew from `fork`, which `base` has
/// lost.
Error MustBeRebased(const std::string& remote, const std::string& branch, const std::string& base,
                    const std::string& fork);

}  // namespace bottega
