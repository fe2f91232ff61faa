#include "core/landing/lander.hpp"

#include <utility>

#include <fmt/core.h>

#include "core/dispatch/folding.hpp"
#include "core/git/base.hpp"
#include "core/git/commits.hpp"
#include "core/git/remote.hpp"
#include "core/git/worktree.hpp"
#include "core/landing/commit.hpp"
#include "core/landing/landed.hpp"
#include "core/markdown/embed.hpp"

namespace bottega {
namespace {

constexpr const char* kConflicted = "conflicted";

}  // namespace

Lander::Lander(Node& node, std::function<Delivery()> delivery)
    : node_(node), delivery_(std::move(delivery)) {
  node.AddAction(landing::kCommitAction, [this] { return Commit(); });
  node.AddAction(landing::kProposeAction, [this] { return Propose(); }, {"moved", "changed"});
  node.AddAction("take-in", [this] { return TakeIn(); });
  node.AddAction("catch-up", [this] { return CatchUp(); }, {"merged", "changed", kConflicted});
  for (const char* way : {"merge", "push"})
    node.AddAction(way, [this] { return Land(); },
                   {"changed", "behind", "unproved", "unwatched", "refused"});
  node.AddAction(landing::kClearAction, [this] { return Clear(); });
  node.AddFloor("fixed", [this] { return CheckFixed(); });
  node.AddFloor(
      landing::kPullFloor, [this] { return CheckPull(); },
      {"merged", "moved", "changed", "conflicting", kPullClosed, kRetargeted, kWatchTimeout});
  node.AddFloor(landing::kBatchFloor, [this] { return CheckBatch(); },
                {"merged", "changed", "conflicting", "behind", "fails", "unwatched", kPullClosed,
                 kRetargeted, landing::kTargetBroken});
  node.AddFloor(landing::kLandedFloor, [this] { return CheckLanded(); }, {"not-landed"});
  node.SetRider(*this);
}

std::string Lander::CommitMessage() const {
  const Delivery delivery = delivery_();
  return CommitMessageOf(delivery.title, node_.run().masker().Mask(delivery.why),
                         "Refs: " + delivery.issue);
}

ActionResult Lander::Commit() {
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

bool Lander::AwaitsItsContents() {
  const engine::Step* step = node_.route().Find(node_.position().step);
  if (step == nullptr || step->roles.empty()) return false;
  const engine::Proof contents = node_.Check(proof::kContents);
  return !contents.passes() || !contents.findings.empty();
}

ActionResult Lander::Propose() {
  const Delivery delivery = delivery_();
  const Forge& forge = delivery.forge;
  if (auto drift = Drift()) return *drift;
  const std::string commit = Head();
  const std::string tree = node_.workspace().Current().tree;
  const std::optional<Proposed> known = progress().pull;
  if (known && known->commit == commit && progress().feedback.marks.empty()) return {};

  std::optional<sdk::Pull> pull = known ? forge.GetPull(known->number) : forge.FindPull(branch());
  if (known && pull->state != sdk::PullState::kOpen)
    return {};  // The watch says what became of it.
  const bool is_merged = pull && pull->state == sdk::PullState::kMerged;
  if (is_merged && pull->head_commit != commit) pull.reset();  // Older work under the same name.
  if (!pull || !is_merged) {
    delivery.follow_trunk();
    Rewrites remote = LookAtRemote();
    if (FollowRewrites(remote, TargetTip())) return {"changed"};
    if (!remote.PushBranch()) return {"moved", "others have pushed to " + branch()};
    Body body = BodyOf(node_, tree);
    body.opening = delivery.opening;
    std::erase_if(body.evidence->proofs, [](const auto& proof) {
      return proof.floor == landing::kPullFloor || proof.floor == landing::kBatchFloor;
    });
    pull = bottega::Propose(
        node_.run(), forge,
        {branch(), target(), delivery.title, body, delivery.opens_draft, AuthorsRunOf(node_)},
        pull);
    AnswerThreads(*pull, commit);
  }
  node_.Store(Proposed{pull->number, pull->url, commit, tree, IsoTime(node_.context().clock.Now()),
                       progress().base_commit});
  return {.reason = fmt::format("pushed {} to {}", git::Abbreviated(commit), pull->url)};
}

void Lander::AnswerThreads(const sdk::Pull& pull, const std::string& commit) {
  constexpr std::size_t kReplyBytes = 4000;
  if (progress().feedback.threads.empty()) return;
  const auto run = progress().last_runs.find(landing::kFixer);
  const std::string account =
      run == progress().last_runs.end() ? "" : node_.MessageOf(run->second, run->first);
  const std::string reply = fmt::format("Answered with {}.\n\n{}", commit,
                                        markdown::Contained(Clipped(account, kReplyBytes)));
  const bool can_resolve = forge().Describe().can_resolve_threads;
  for (const std::string& thread : progress().feedback.threads) {
    try {
      forge().Reply(pull.number, thread, reply, "fix/" + commit);
      if (can_resolve) forge().Resolve(pull.number, thread);
    } catch (const PluginError& error) {
      if (error.status() != BOTTEGA_NOT_FOUND) throw;  // Its author deleted it.
    }
  }
}

ActionResult Lander::TakeIn() {
  if (NoteUnrecordedConflicts()) return {};
  Rewrites remote = LookAtRemote();
  FollowRewrites(remote, TargetTip());
  const std::optional<std::string> pushed = remote.CommitsToMerge();
  if (!pushed) return {};
  // A forge's "update branch" button merges the target in, which is not this work.
  return MergeIn(*pushed, forge().head_remote() + "/" + branch(),
                 git::NewestBaseIn(git(), *pushed, target(), progress().base_commit));
}

ActionResult Lander::CatchUp() {
  ActionResult conflicted{kConflicted, "it conflicts with what has landed on " + target()};
  if (NoteUnrecordedConflicts() || !progress().conflicts_were_seen) return conflicted;
  if (auto drift = Drift()) return *drift;
  if (delivery_().is_direct) {
    if (WasMerged()) return {"merged"};
  } else if (const auto fate = FateOf(forge().GetPull(progress().pull->number), target())) {
    return {fate->label, fate->detail};
  }
  const std::string tip = TargetTip();
  if (Rewrites remote = LookAtRemote(); FollowRewrites(remote, tip))
    return progress().conflicts.empty() ? ActionResult{"changed"} : conflicted;
  if (tip == progress().base_commit && git().IsAncestor(tip, Head())) return {};
  ActionResult merged = MergeIn(tip, target(), tip);
  return progress().conflicts.empty() ? merged : conflicted;
}

void Lander::TakeInTarget() {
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

ActionResult Lander::MergeIn(const std::string& commit, const std::string& source,
                             const std::string& base) {
  Workspace& workspace = node_.workspace();
  MergeInto(workspace, commit, fmt::format("Merge {} into {}", source, branch()));
  RecordMerge(node_, commit, base);
  if (progress().conflicts.empty() && IsMerging(workspace)) return Commit();
  return {.reason = fmt::format("merged {} in", source)};
}

/// For a merge that a crash kept off the record.
bool Lander::NoteUnrecordedConflicts() {
  Workspace& workspace = node_.workspace();
  const auto merging = workspace.git().FindCommit("MERGE_HEAD");
  if (!merging || !progress().conflicts.empty() || ConflictsIn(workspace).empty()) return false;
  RecordMerge(node_, *merging,
              git::NewestBaseIn(git(), *merging, target(), progress().base_commit));
  return true;
}

Rewrites Lander::LookAtRemote() const {
  const Delivery delivery = delivery_();
  return {node_,
          {.local = node_.placement().branch,
           .remote = delivery.forge.head_remote(),
           .pushed = delivery.is_direct ? "" : delivery.branch}};
}

bool Lander::FollowRewrites(Rewrites& remote, const std::string& tip) {
  const bool has_changed = remote.Follow(tip);
  // Any fix went with the work that was given up, so the watch has to find its feedback again.
  if (remote.took_branch() && !progress().feedback.marks.empty()) node_.Store(FeedbackTaken{});
  return has_changed;
}

bool Lander::SurvivedRewrite(const std::string& commit, const std::string& tip) const {
  const std::string& base = progress().base_commit;
  return !git().IsAncestor(base, tip) && HoldsChangeOf(git(), tip, base, commit);
}

bool Lander::HasUncommittedWork() {
  Workspace& workspace = node_.workspace();
  const Snapshot& now = workspace.Current();
  return now.tree != workspace.TreeOf(now.head) || IsMerging(workspace);
}

std::optional<ActionResult> Lander::Drift() {
  if (HasUncommittedWork())
    return ActionResult{"changed", "the worktree has changes that are not committed"};
  if (node_.workspace().Current().tree == progress().tree || IsUnrecordedCatchUp())
    return std::nullopt;
  return ActionResult{"changed", "someone else has committed in the worktree"};
}

/// Whether HEAD only merges the target into the known work, as a crash may keep off the record.
bool Lander::IsUnrecordedCatchUp() const {
  const std::string head = Head();
  const auto ours = git().FindCommit(head + "^1");
  const auto theirs = git().FindCommit(head + "^2");
  return theirs && git().TreeOf(*ours) == progress().tree &&
         git().IsAncestor(*theirs, TargetTip()) &&
         git::MergedTree(git(), *ours, *theirs) == git().TreeOf(head);
}

bool Lander::WasMerged() const {
  if (delivery_().is_direct) {
    if (!progress().push) return false;
    const std::string tip = TipAfterLanding();
    return git().FindCommit(progress().push->commit) &&
           git().IsAncestor(progress().push->commit, tip);
  }
  if (!progress().pull) return false;
  const sdk::Pull pull = forge().GetPull(progress().pull->number);
  return pull.state == sdk::PullState::kMerged && pull.base == target();
}

ActionResult Lander::Clear() {
  std::optional<sdk::Pull> pull;
  if (!delivery_().is_direct) pull = forge().GetPull(progress().pull->number);
  const Placement placement = node_.placement();
  const auto local = git().FindCommit("refs/heads/" + placement.branch);
  const bool is_covered = (!local || IsCovered(*local, pull)) &&
                          (!git::IsWorktree(placement.path) || !HasUncommittedWork());
  if (!is_covered) {
    node_.reporter().Warning(fmt::format("{} holds work that did not land, so it stays, in {}",
                                         placement.branch, placement.path.string()));
    return {};
  }
  if (pull) {
    git::DeleteRemoteBranch(git(), forge().head_remote(), branch(), pull->head_commit);
  }
  if (local) FoldSnapshots(node_.repository(), placement.refs, *local);
  node_.Vacate();
  return {};
}

bool Lander::IsCovered(const std::string& commit, const std::optional<sdk::Pull>& pull) const {
  if (!pull) return git().TreeOf(commit) == progress().push->tree;
  const std::string tip = TipAfterLanding();
  return HoldsWorkOf(git(), tip, commit) ||
         (HoldsMergeOf(git(), tip, *pull) && git().IsAncestor(commit, pull->head_commit)) ||
         SurvivedRewrite(commit, tip);
}

std::string Lander::StepNamed(const char* part) const {
  return engine::StepAt(engine::StageOf(node_.position().step), part);
}

bool Lander::may_merge() const {
  return node_.policy().merges && !git::IsTrunk(delivery_().trunks, target());
}

std::string Lander::TargetTip() const {
  return git::RequireOnRemote(node_.repository(), forge().base_remote(), target());
}

std::string Lander::LastFetchedTip() const {
  const auto tip = git::LastFetched(git(), target());
  return tip ? *tip : TargetTip();
}

}  // namespace bottega
