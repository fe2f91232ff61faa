// Follows a person's force-push of a node's base or of its own branch, so that what they removed is
// never pushed again.
#pragma once

#include "core/node/replacement.hpp"

namespace bottega {

/// The branches of one node's work.
struct Branches {
  std::string local;
  std::string remote;  ///< The remote to which the node's branch is pushed.
  std::string pushed;  ///< The branch's name on `remote`. Empty for a direct push to the base.
  /// The commit that a person chose as the work's start, if it is ahead of the base.
  std::string given_start;
};

/// Detects and follows force-pushes. An instance fetches the node's branch at most once. In every
/// method, `base_tip` is the freshly fetched tip of the base branch.
class Rewrites {
 public:
  Rewrites(Node& node, Branches branches) : node_(node), branches_(std::move(branches)) {}

  /// Whether the work grew from commits that the base has lost.
  bool IsBaseRewritten(const std::string& base_tip);
  /// Whether the branch on the remote has commits that the work lacks, or has lost some that the
  /// work holds.
  bool HaveOthersPushed(const std::string& base_tip);
  /// The remote branch's tip, if it has commits to merge in. Call Follow first.
  std::optional<std::string> CommitsToMerge();

  /// Adapts the work to any force-push, and tells the user. Returns false if there was none.
  bool Follow(const std::string& base_tip);
  /// Whether Follow replaced the work with the version that a person force-pushed.
  bool took_branch() const { return took_branch_; }
  /// Pushes the branch. Call Follow first. Returns false if others have pushed to it.
  bool PushBranch();

 private:
  bool FollowOwnBranch(const std::string& base_tip);
  bool FollowBase(const std::string& base_tip);
  void TakePersonsVersion(const std::string& base_tip);
  /// Moves onto the work any commits that others pushed on top of `superseded`, its old history.
  void CarryOver(const std::string& superseded, const std::string& base_tip);
  /// The work's last commit that is on the remote branch. Empty if that branch is someone else's.
  std::string PushedPartOf(const std::string& head, const Strings& old_bases);
  std::string Replace(Replacement replacement);

  bool IsOwnBranchRewritten(const std::string& base_tip);
  /// The commits removed from the base branch that `head` is based on.
  Strings OldBasesOf(const std::string& head, const std::string& base_tip) const;
  /// Whether the worktree's files are based on a commit that neither `head` nor the base still has.
  /// A history purge of all local branches rewrites the work's branch too, but not its files.
  bool HasOnlyFilesOfOldBase(const std::string& head, const std::string& base_tip) const;
  Strings RecordedBases() const;
  /// The tip of the node's branch on the remote. Nothing until the branch has been pushed.
  const std::optional<std::string>& RemoteTip();
  /// The pushed commit that the work was rebased away from. Nothing once a push has replaced it.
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

/// The error that asks a person to rebase `branch` off `fork`, a commit removed from `base`.
Error MustBeRebased(const std::string& remote, const std::string& branch, const std::string& base,
                    const std::string& fork);

}  // namespace bottega
