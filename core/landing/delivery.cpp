#include "core/landing/delivery.hpp"

#include <utility>

#include <fmt/core.h>

#include "core/dispatch/folding.hpp"
#include "core/git/commits.hpp"
#include "core/git/remote.hpp"
#include "core/git/worktree.hpp"
#include "core/landing/commit.hpp"

namespace bottega {
namespace {

constexpr const char* kConflicted = "conflicted";

}  // namespace

Delivery::Delivery(Node& node, DeliveryRules rules, bool is_direct)
    : node_(node), rules_(std::move(rules)), is_direct_(is_direct) {
  node.AddAction(landing::kCommitAction, [this] { return Commit(); });
  node.AddAction("catch-up", [this] { return CatchUp(); }, {"merged", "changed", kConflicted});
  node.AddAction(is_direct ? "push" : "merge", [this] { return queue_.Land(); },
                 {"changed", "behind", "unproved", "unwatched", "refused", landing::kRestarted});
  node.AddAction(landing::kClearAction, [this] { return Clear(); });
  node.AddCondition(
      landing::kBatchFloor, [this] { return queue_.Prove(); },
      {"merged", "changed", "conflicting", "behind", "fails", "unwatched", landing::kRestarted,
       stop::kPullClosed, stop::kRetargeted, stop::kTargetBroken});
  node.AddCondition(landing::kLandedFloor, [this] { return CheckLanded(); }, {stop::kNotLanded});
  node.SetQueuedWork(*this);
}

std::string Delivery::CommitMessage() const {
  const ShipmentText text = rules_.text();
  return CommitMessageOf(text.title, node_.session().masker().Mask(text.why),
                         "Refs: " + text.issue);
}

ActionResult Delivery::Commit() {
  if (NoteUnrecordedConflicts()) return {engine::kNeedsWork, "a merge has conflicts"};
  if (AwaitsItsContents()) return {};
  try {
    RequireOnBranch(node_.workspace(), node_.placement().branch);
    CommitWork(node_.repository(), node_.workspace(), CommitMessage());
    return {};
  } catch (const HookRefusal& error) {
    return {engine::kNeedsWork, error.what()};
  }
}

bool Delivery::AwaitsItsContents() {
  if (node_.step().roles.empty()) return false;
  const engine::Proof contents = node_.Check(proof::kContents);
  return !contents.passes() || !contents.findings.empty();
}

ActionResult Delivery::CatchUp() {
  ActionResult conflicted{kConflicted, "it conflicts with what has landed on " + target()};
  if (NoteUnrecordedConflicts() || !progress().conflicts_were_seen) return conflicted;
  if (auto drift = Drift()) return *drift;
  if (const auto fate = Fate()) return {sdk::NameOf(fate->outcome), fate->detail};
  const std::string tip = TargetTip();
  if (Rewrites remote = LookAtRemote(); FollowRewrites(remote, tip))
    return progress().conflicts.empty() ? ActionResult{"changed"} : conflicted;
  if (tip == progress().base_commit && git().IsAncestor(tip, Head())) return {};
  ActionResult merged = MergeIn(tip, target(), tip);
  return progress().conflicts.empty() ? merged : conflicted;
}

void Delivery::TakeInTarget() {
  const std::string tip = TargetTip();
  if (Rewrites remote = LookAtRemote(); FollowRewrites(remote, tip)) return;
  if (tip == progress().base_commit || IsMerging(node_.workspace())) return;
  if (HasUncommittedWork()) {
    const engine::Proof contents = node_.Check(proof::kContents);
    if (contents.passes() && contents.findings.empty()) Commit();
  }
  if (HasUncommittedWork()) {
    return node_.reporter().Warning(
        fmt::format("its work cannot be committed as it is, so {} is merged in later", target()));
  }
  node_.reporter().Progress(MergeIn(tip, target(), tip).reason);
}

ActionResult Delivery::MergeIn(const std::string& commit, const std::string& source,
                               const std::string& base) {
  Workspace& workspace = node_.workspace();
  MergeInto(workspace, commit, fmt::format("Merge {} into {}", source, branch()));
  RecordMerge(node_, commit, base);
  if (progress().conflicts.empty() && IsMerging(workspace)) return Commit();
  return {.reason = fmt::format("merged {} in", source)};
}

bool Delivery::NoteUnrecordedConflicts() {
  Workspace& workspace = node_.workspace();
  const auto merging = workspace.git().FindCommit("MERGE_HEAD");
  if (!merging || !progress().conflicts.empty() || ConflictsIn(workspace).empty()) return false;
  RecordMerge(node_, *merging,
              git::NewestBaseIn(git(), *merging, target(), progress().base_commit));
  return true;
}

Rewrites Delivery::LookAtRemote() const {
  const Shipment shipment = rules_.shipment();
  return {node_,
          {.local = node_.placement().branch,
           .remote = shipment.forge.head_remote(),
           .pushed = is_direct_ ? "" : shipment.branch}};
}

bool Delivery::FollowRewrites(Rewrites& remote, const std::string& tip) {
  const bool has_changed = remote.Follow(tip);
  // The person's version replaced the work and any fix in it, so the feedback must be read again.
  if (remote.took_branch() && !progress().feedback.marks.empty()) node_.Store(FeedbackDropped{});
  return has_changed;
}

bool Delivery::HasUncommittedWork() {
  Workspace& workspace = node_.workspace();
  const Snapshot& now = workspace.Current();
  return now.tree != workspace.TreeOf(now.head) || IsMerging(workspace);
}

std::optional<ActionResult> Delivery::Drift() {
  if (HasUncommittedWork())
    return ActionResult{"changed", "the worktree has changes that are not committed"};
  if (node_.workspace().Current().tree == progress().tree || IsUnrecordedCatchUp())
    return std::nullopt;
  return ActionResult{"changed", "someone else has committed in the worktree"};
}

/// Whether HEAD only merges the target into the recorded work: a catch-up cut short by a crash.
bool Delivery::IsUnrecordedCatchUp() const {
  const std::string head = Head();
  const auto ours = git().FindCommit(head + "^1");
  const auto theirs = git().FindCommit(head + "^2");
  return theirs && git().TreeOf(*ours) == progress().tree &&
         git().IsAncestor(*theirs, TargetTip()) &&
         git::MergedTree(git(), *ours, *theirs) == git().TreeOf(head);
}

bool Delivery::WasMerged() const {
  const std::optional<PullStatus> fate = Fate();
  return fate && fate->outcome == PullOutcome::kMerged;
}

engine::Proof Delivery::CheckLanded() {
  constexpr int kLooksForHistory = 3;
  const std::string missing = MissingOnTarget();
  if (missing.empty() && progress().had_no_ci())
    node_.reporter().Progress(fmt::format("it was merged into {} with no CI", target()));
  if (missing.empty()) return proof::Passed("the work is on " + target());

  // A forge may be slow to show its own merge.
  landed_at_.clear();
  const bool waits = ++misses_ <= kLooksForHistory;
  if (waits) node_.LookAgainAt(node_.context().clock.Now() + PollDelay(misses_, 1));
  return {.answer = waits ? engine::Answer::kPending : engine::Answer::kEscalate,
          .label = stop::kNotLanded,
          .detail = fmt::format("the history of {} does not hold {}", target(), missing)};
}

ActionResult Delivery::Clear() {
  rules_.before_clearing();
  const Placement placement = node_.placement();
  const auto local = git().FindCommit("refs/heads/" + placement.branch);
  if ((git::IsWorktree(placement.path) && HasUncommittedWork()) || !Retire(local)) {
    node_.reporter().Warning(fmt::format("{} holds work that did not land, so it stays, in {}",
                                         placement.branch, placement.path.string()));
    return {};
  }
  if (local) FoldSnapshots(node_.repository(), placement.refs, *local);
  rules_.vacate ? rules_.vacate() : node_.Vacate();
  return {};
}

std::string Delivery::StepNamed(const char* part) const {
  return engine::StepAt(engine::StageOf(node_.position().step), part);
}

std::string Delivery::TargetTip() const {
  return git::RequireOnRemote(node_.repository(), forge().base_remote(), target());
}

std::string Delivery::LastFetchedTip() const {
  const auto tip = git::LastFetched(git(), target());
  return tip ? *tip : TargetTip();
}

}  // namespace bottega
