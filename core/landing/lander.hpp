// The actions and floors of profiles/routes/landing.json and direct.json, which take proved work
// onto its target.
#pragma once

#include "core/forge/watch.hpp"
#include "core/landing/batch.hpp"
#include "core/landing/proposal.hpp"
#include "core/landing/rewrites.hpp"
#include "core/landing/route.hpp"

namespace bottega {

/// How a node's work reaches its base branch, and what is said of it there.
struct Delivery {
  const Forge& forge;
  std::string branch;     ///< On the remote.
  const Strings& trunks;  ///< Whatever the rest says, nothing is merged into these.
  const MergeRules& rules;
  bool is_direct = false;  ///< As one commit pushed onto the target, with no pull request.
  bool opens_draft = false;
  std::string title;
  std::string issue;          ///< As a commit refers to it.
  std::string opening;        ///< Of the body. Landing adds the evidence.
  std::string why;            ///< The commit's body.
  std::string second_parent;  ///< Of a direct commit, if the work merges that one in.
  Strings own_floors;  ///< Of those after catching up, the ones that speak of this work alone.
  /// Deals with a force-push of the trunk, before a push or merge that would carry its history.
  std::function<void()> follow_trunk = [] {};
};

class Lander : private Rider {
 public:
  /// Gives `node` landing's actions and floors. They ask `delivery` afresh each time.
  Lander(Node& node, std::function<Delivery()> delivery);
  Lander(const Lander&) = delete;
  Lander& operator=(const Lander&) = delete;

  /// Whether what it delivered has reached the target, by whomever.
  bool WasMerged() const;

  // For a process that adds something of its own to them.
  ActionResult Propose();
  ActionResult Clear();
  engine::Proof CheckPull();
  engine::Proof CheckLanded();

  /// Before landing: commits what can be committed, and merges the target's tip in.
  void TakeInTarget();

 private:
  /// A step with an agent commits before its floors. What they may refuse must stay out of the
  /// history, where no later attempt could mend it.
  bool AwaitsItsContents();
  ActionResult Commit();
  ActionResult TakeIn();
  ActionResult CatchUp();
  ActionResult MergeIn(const std::string& commit, const std::string& source,
                       const std::string& base);
  Rewrites LookAtRemote() const;
  bool FollowRewrites(Rewrites& remote, const std::string& tip);
  /// Whether the target was rewritten after the work had landed there, and still has its change.
  bool SurvivedRewrite(const std::string& commit, const std::string& tip) const;
  bool HasUncommittedWork();
  /// Sends work that bottega has not seen back to its floors and reviews.
  std::optional<ActionResult> Drift();
  bool IsUnrecordedCatchUp() const;
  bool NoteUnrecordedConflicts();
  void AnswerThreads(const sdk::Pull& pull, const std::string& commit);
  bool IsCovered(const std::string& commit, const std::optional<sdk::Pull>& pull) const;

  // The floors, in lander_floors.cpp.
  engine::Proof CheckFixed();
  Reading ReadPull();
  Reading WatchOpen(const sdk::Pull& pull);

  // As the lane's holder, in lander_holding.cpp.
  engine::Proof CheckBatch();
  /// The outcome, if the work is not to be proved on the target now.
  std::optional<engine::Proof> TurnAway();
  engine::Proof ProveOnTarget(const Prospect& prospect);
  engine::Proof Blame(const Layer& proved, const Batch& batch);
  ActionResult Land();
  ActionResult PushBatch(Batch& batch);
  ActionResult MergeBatch(Batch& batch);

  // As any member of a batch, in lander_riding.cpp.
  std::optional<Layer> Join(const Layer& below, bool is_direct) override;
  bool IsStillReady(const Layer& own) override;
  void RecordPush(const Layer& own) override;
  void MergePull() override;
  void Arrive(engine::Proof proof, const std::string& tip) override;
  void StayBehind(Parting parting) override;
  bool MayRide(const Layer& below);
  /// Nothing if they conflict.
  std::optional<Layer> LayerOn(const Layer& below);
  std::string DirectCommit(const Layer& below, const std::string& tree);
  /// The first of its own floors that does not pass there.
  std::optional<engine::Proof> ObjectionTo(const Prospect& prospect);
  /// Asks the forge again: someone may have objected since the last look.
  bool LooksClear();

  /// The step of its landing that has this name in the route's file.
  std::string StepNamed(const char* part) const;

  const Progress& progress() const { return node_.progress(); }
  const git::Git& git() const { return node_.repository().git(); }
  const Forge& forge() const { return delivery_().forge; }
  std::string target() const { return node_.BaseBranch(); }
  std::string branch() const { return delivery_().branch; }
  std::string CommitMessage() const;
  bool may_merge() const;
  std::string Head() const { return node_.workspace().Current().head; }
  std::string TargetTip() const;
  /// The same, unless it was fetched just after the landing.
  std::string TipAfterLanding() const { return landed_at_.empty() ? TargetTip() : landed_at_; }
  std::string LastFetchedTip() const;
  bool HaveOthersPushed() const { return LookAtRemote().HaveOthersPushed(LastFetchedTip()); }

  Node& node_;
  std::function<Delivery()> delivery_;
  std::optional<Watch> watch_;
  int looks_ = 0;
  int misses_ = 0;              ///< Looks at the target that did not find the merge.
  std::string cleared_;         ///< The commit on which the last look found nothing in the way.
  std::optional<Batch> batch_;  ///< From its proof until it lands.
  std::string landed_at_;
  // Its head, when it parted from a batch in each way.
  std::string at_fault_;
  std::string alone_;
};

}  // namespace bottega
