// The actions and floors of profiles/routes/landing.json and direct.json, which take proved work
// onto its target.
#pragma once

#include "core/forge/watch.hpp"
#include "core/git/base.hpp"
#include "core/landing/merge_queue.hpp"
#include "core/landing/proposal.hpp"
#include "core/landing/rewrites.hpp"
#include "core/landing/route.hpp"

namespace bottega {

/// Where a node's work goes.
struct Shipment {
  const Forge& forge;
  std::string branch;     ///< The work's branch name on the remote.
  const Strings& trunks;  ///< Protected branches, which bottega never merges into.
  const MergeRules& rules;
  std::string request;        ///< What was asked of the work.
  std::string second_parent;  ///< For a direct push: a commit that the work merges in, if any.
  bool is_rework = false;     ///< A person sent back what the pull request held.
  bool is_withdrawn = false;  ///< A person has called the work off, so it joins no batch.
};

/// The text of the work's commit and pull request, made safe to post.
struct ShipmentText {
  std::string title;
  std::string issue;    ///< How a commit message refers to the issue.
  std::string opening;  ///< The start of the pull request's body, before the evidence.
  std::string why;      ///< The commit's body.
};

/// How a story or a campaign wants its work landed.
struct DeliveryRules {
  std::function<Shipment()> shipment;  ///< Called on each use, so the values are current.
  std::function<ShipmentText()> text;
  /// Whether bottega merges the pull request. If not, a person does.
  std::function<bool()> merges = [] { return false; };
  bool opens_draft = false;
  bool outlasts_outage = false;  ///< Keep watching the pull request while the forge is down.
  Strings own_floors;  ///< Checks that each member of a batch must pass on the work ahead of it.
  /// Deals with a force-push of the trunk, before a push or merge that would carry its history.
  std::function<void()> follow_trunk = [] {};
  std::function<void()> before_clearing = [] {};
  std::function<void()> vacate;  ///< By default, Node::Vacate.
};

/// The base of both ways of landing. The constructor adds landing's actions and checks to the node.
class Delivery : public QueuedWork {
 public:
  static std::unique_ptr<Delivery> ByPull(Node& node, DeliveryRules rules);
  /// Lands the work as one commit pushed onto the target, with no pull request.
  static std::unique_ptr<Delivery> ByPush(Node& node, DeliveryRules rules);
  Delivery(const Delivery&) = delete;
  Delivery& operator=(const Delivery&) = delete;

  /// Whether the delivered work has reached the target, whoever merged it.
  bool WasMerged() const;
  /// Before landing: commits what can be committed, and merges the target's tip in.
  void TakeInTarget();

 protected:
  friend class MergeQueue;

  Delivery(Node& node, DeliveryRules rules, bool is_direct);

  /// Whether work at the head of the merge queue may go on, and must first merge the target in.
  struct Admission {
    std::optional<engine::Proof> turned_away;
    bool needs_latest_base = false;
  };

  /// How the delivery ended: merged, closed or retargeted. Nothing while the work can still land.
  virtual std::optional<PullStatus> Fate() const = 0;
  virtual Admission Admit() = 0;
  virtual bool MayJoin(const StackedCommit& below) = 0;
  /// The commit that represents this work on top of `below`. `tree` is the merged tree.
  virtual std::string CommitOn(const StackedCommit& below, const std::string& tree) = 0;
  /// The final check that nothing blocks the work, just before it lands.
  virtual bool IsClear() = 0;
  /// Lands the whole batch. Called on the batch's leader.
  virtual ActionResult Land(Batch& batch) = 0;
  /// Describes the landing, as in "merged <url> into <target>".
  virtual std::string LandingText() const = 0;
  /// What the target's history lacks. Empty once it holds the work.
  virtual std::string MissingOnTarget() const = 0;
  /// Deletes the remote branch, if any. False if `local`, the local tip, has unlanded work.
  virtual bool Retire(const std::optional<std::string>& local) = 0;

  ActionResult MergeIn(const std::string& commit, const std::string& source,
                       const std::string& base);
  Rewrites LookAtRemote() const;
  bool FollowRewrites(Rewrites& remote, const std::string& tip);
  bool HasUncommittedWork();
  /// The outcome "changed" if the worktree has unrecorded work, which must be checked and reviewed.
  std::optional<ActionResult> Drift();
  /// Records the conflicts of a merge that a crash left unrecorded. False if there are none.
  bool NoteUnrecordedConflicts();
  std::string CommitMessage() const;

  Node& node() const { return node_; }
  const DeliveryRules& rules() const { return rules_; }
  const Progress& progress() const { return node_.progress(); }
  const git::Git& git() const { return node_.repository().git(); }
  const Forge& forge() const { return rules_.shipment().forge; }
  const std::string& target() const { return node_.BaseBranch(); }
  std::string branch() const { return rules_.shipment().branch; }
  bool is_for_trunk() const { return git::IsTrunk(rules_.shipment().trunks, target()); }
  std::string Head() const { return node_.workspace().Current().head; }
  std::string TargetTip() const;
  /// The target's tip as fetched just after the landing, or else TargetTip().
  std::string TipAfterLanding() const { return landed_at_.empty() ? TargetTip() : landed_at_; }
  std::string LastFetchedTip() const;

 private:
  /// Whether to put off the commit because the contents check objects. An agent's step commits
  /// before its checks run, and no later attempt could take bad contents out of the history.
  bool AwaitsItsContents();
  ActionResult Commit();
  ActionResult CatchUp();
  ActionResult Clear();
  engine::Proof CheckLanded();
  bool IsUnrecordedCatchUp() const;

  // As a member of a batch, in delivery_queued.cpp.
  std::optional<StackedCommit> Join(const StackedCommit& below, bool is_direct) override;
  bool IsStillReady(const StackedCommit& own) override;
  void Arrive(engine::Proof proof, const std::string& tip) override;
  void Eject(Ejection ejection) override;
  bool IsHeldBack();
  /// Merges the work onto `below`, without touching the worktree. Nothing if they conflict.
  std::optional<StackedCommit> StackOn(const StackedCommit& below);
  /// The first of `own_floors` that fails on `merged`, if any.
  std::optional<engine::Proof> ObjectionTo(const MergedWork& merged);
  /// The full name, "<stage>/<part>", of the landing step that the route's file calls `part`.
  std::string StepNamed(const char* part) const;

  Node& node_;
  DeliveryRules rules_;
  bool is_direct_;
  MergeQueue queue_{*this};
  int misses_ = 0;  ///< How often the target was fetched and did not show the merge.
  std::string landed_at_;
  // The work's head when it was last ejected from a batch, for each kind of Ejection.
  std::string at_fault_;
  std::string alone_;
};

}  // namespace bottega
