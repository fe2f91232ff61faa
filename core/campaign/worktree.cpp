#include "core/campaign/worktree.hpp"

#include <fmt/core.h>

#include "core/campaign/branches.hpp"
#include "core/campaign/node.hpp"
#include "core/campaign/rewritten_trunk.hpp"
#include "core/campaign/settings.hpp"
#include "core/git/remote.hpp"
#include "core/git/removed.hpp"

namespace bottega::campaign {

NodeWorktree::NodeWorktree(CampaignNode& node)
    : node_(node), branch_(ClaimedBranch(node.repository(), node.entry().id())) {}

std::string NodeWorktree::TipOf(const std::string& branch) const {
  const git::Repository& repository = node_.repository();
  return git::RequireOnRemote(repository, git::BaseRemote(repository.git()), branch);
}

std::string NodeWorktree::FreshTip() const {
  if (!node_.record().is_container()) return TipOf(node_.target());
  const git::Repository& repository = node_.repository();
  const auto tip = git::TipOnRemote(repository, git::BaseRemote(repository.git()), node_.target());
  return tip ? *tip : TipOf(node_.board().trunk());
}

void NodeWorktree::CutAt(const std::string& tip) {
  const git::Git& git = node_.repository().git();
  branch_ = ClaimBranch(node_.board(), node_.locked(), node_.board().session().settings());
  // A branch that is there already keeps its work, and is compared with where it forked.
  const std::string base = git.MergeBase(tip, "refs/heads/" + branch_).value_or(tip);
  node_.bookkeeping().cut_from = node_.target();
  if (node_.target() != node_.board().trunk() && IsRoot(node_.board(), node_.entry()))
    NoteTrunkCommit(node_.board(), node_.bookkeeping(), tip);
  node_.Store(Synced{base, git.TreeOf(base)});
}

void NodeWorktree::FollowTarget() {
  if (!node_.record().is_container()) return;
  const std::string tip = FreshTip();
  if (tip == node_.progress().base_commit && !HoldsOwnWork()) return;
  SetWorkAside();
  CutAt(tip);
}

bool NodeWorktree::HoldsOwnWork() {
  const git::Git& git = node_.repository().git();
  const auto tip = git.FindCommit("refs/heads/" + branch_);
  if (!tip) return false;
  if (tip != node_.progress().base_commit) return true;
  node_.node().CloseWorkspace();
  const fs::path path = WorktreeOnBranch().value_or(OwnWorktree());
  auto workspace =
      ReclaimWorkspace(node_.repository(), path, RefsOf(node_.entry().id()), node_.reporter());
  return workspace && workspace->Current().tree != git.TreeOf(*tip);
}

void NodeWorktree::SetWorkAside() {
  const bool has_work = HoldsOwnWork();
  const std::string branch = branch_;
  Vacate();
  if (!has_work) return;
  const std::string news = fmt::format("what {} held is not on {}, and is set aside under {}",
                                       branch, node_.target(), RefsOf(node_.entry().id()));
  node_.reporter().Warning(news);
  node_.locked().Log(news);
}

std::string NodeWorktree::StartingCommit() {
  const git::Repository& repository = node_.repository();
  const git::Git& git = repository.git();
  if (!git.FindCommit(node_.progress().base_commit)) FreshTip();
  const std::optional<Proposed>& pull = node_.progress().pull;
  if (node_.holds_code() && pull) {
    if (!git.FindCommit(pull->commit))
      git::TipOnRemote(repository, node_.board().forge().head_remote(), node_.record().branch);
    if (git.FindCommit(pull->commit)) return pull->commit;
  }
  if (!git.FindCommit(node_.progress().base_commit)) CutAt(FreshTip());
  return node_.progress().base_commit;
}

void NodeWorktree::RestartIfWorkIsLost() {
  const git::Repository& repository = node_.repository();
  if (node_.progress().base_commit.empty() || repository.HasBranch(branch_)) return;
  const git::Git& git = repository.git();
  const std::string tree = node_.progress().tree;
  const std::string start = StartingCommit();
  const bool has_base = git.IsAncestor(node_.progress().base_commit, start);
  if (has_base && git.HasObject(tree)) return;

  node_.reporter().Warning(
      "the work that was not pushed is not in this clone, so it is done again");
  const std::string tip = FreshTip();
  // Commits removed from a rewritten target must not be mistaken for the node's own work.
  const std::optional<Proposed>& pull = node_.progress().pull;
  const Strings old_bases = git::RemovedForks(
      git, {node_.progress().base_commit, pull ? pull->base_commit : ""}, tip, start);
  const std::string base =
      old_bases.empty() ? git.Run({"merge-base", start, tip}) : old_bases.front();
  node_.Store(Synced{base, git.TreeOf(start)});
  const std::string step = node_.record().step();
  const bool was_pushed =
      start != base && node_.route().Find(engine::StepAt(step, landing::kFirstStep)) != nullptr;
  node_.Store(engine::Resumed{.step = was_pushed ? step : node_.board().manifest().CodeStep()});
}

fs::path NodeWorktree::OwnWorktree() const {
  return git::FindWorktree(node_.repository(), "node-" + NameOfNode(node_.entry().id()));
}

std::optional<fs::path> NodeWorktree::WorktreeOnBranch() const {
  const git::Repository& repository = node_.repository();
  if (branch_.empty() || !repository.HasBranch(branch_)) return std::nullopt;
  if (git::IsOnBranch(OwnWorktree(), branch_)) return OwnWorktree();
  for (const git::Worktree& worktree : git::ListWorktrees(repository)) {
    if (worktree.branch != branch_) continue;
    if (worktree.is_users_checkout) {
      throw Refused(fmt::format("{} is checked out in {}, where no agent works", branch_,
                                worktree.path.string()),
                    "switch that checkout to another branch");
    }
    const bool is_own = worktree.path.filename() == OwnWorktree().filename();
    return is_own ? git::PlaceOfWorktree(repository, worktree.path) : worktree.path;
  }
  return std::nullopt;
}

std::optional<fs::path> NodeWorktree::TakeSharedWorktree(const std::string& start) {
  const git::Repository& repository = node_.repository();
  const std::string& named = node_.board().session().settings().shared_worktree;
  if (named.empty() || repository.HasBranch(branch_) || git::IsWorktree(OwnWorktree())) return {};
  fs::path path = fs::weakly_canonical(repository.checkout() / named);
  std::optional<FileLock> lock(repository.private_dir() / "shared-worktree.lock");
  const std::vector<git::Worktree> worktrees = git::ListWorktrees(repository);
  const auto shared = std::ranges::find(worktrees, path, &git::Worktree::path);
  if (shared == worktrees.end() || shared->is_users_checkout || !git::IsWorktree(path)) {
    node_.reporter().Warning(fmt::format(
        "shared_worktree is not a second worktree of this repository: {}", path.string()));
    return std::nullopt;
  }
  auto workspace = Workspace::Find(repository, path, RefsOf(node_.entry().id()));
  if (!workspace) return std::nullopt;
  const git::Git& git = workspace->git();
  const bool is_taken = IsClaimedByOpenNode(node_.board(), shared->branch);
  if (is_taken || shared->is_locked || !git::IsIdle(git) || !git.IsAncestor("HEAD", start))
    return std::nullopt;
  workspace->Forget();
  // Git would otherwise overwrite ignored files without a word.
  const Completed taken = git.Attempt(
      {"switch", "--quiet", "--no-overwrite-ignore", "--no-track", "--create", branch_, start},
      git::WithoutHooks());
  if (!taken.ok()) return std::nullopt;
  lock.reset();
  git::RunCheckoutHook(git, node_.reporter());
  return path;
}

Placement NodeWorktree::placement() {
  if (placement_) return *placement_;
  if (node_.progress().base_commit.empty()) {
    auto steady = node_.board().session().LaneOf(node_.target()).Steady();
    const std::string tip = FreshTip();
    steady.unlock();
    CutAt(tip);
  }
  const bool makes_none = node_.node().step().is_final;
  if (!makes_none)
    branch_ = ClaimBranch(node_.board(), node_.locked(), node_.board().session().settings());
  const std::string start = makes_none ? "" : StartingCommit();
  std::optional<fs::path> path = WorktreeOnBranch();
  if (!path && !makes_none) path = TakeSharedWorktree(start);
  return placement_.emplace(
      Placement{.path = path.value_or(OwnWorktree()),
                .branch = branch_,
                .start = start,
                .tree = node_.progress().last_runs.empty() ? "" : node_.progress().tree,
                .refs = RefsOf(node_.entry().id()),
                .node_dir = node_.node().directory()});
}

void NodeWorktree::Vacate() {
  node_.node().CloseWorkspace();
  placement_.reset();
  const git::Repository& repository = node_.repository();
  const std::optional<fs::path> path = WorktreeOnBranch();
  const bool is_borrowed = path && path->filename() != OwnWorktree().filename();
  const std::string refs = RefsOf(node_.entry().id());
  auto borrowed =
      is_borrowed ? ReclaimWorkspace(repository, *path, refs, node_.reporter()) : std::nullopt;
  if (borrowed) {
    const std::string& landed_in = node_.record().landed_in;
    const std::string rest = landed_in.empty() ? node_.progress().base_commit : landed_in;
    HandBackWorkspace(*borrowed, node_.node().directory(), rest.empty() ? "HEAD" : rest,
                      node_.reporter());
  }
  DiscardWorkspace(repository,
                   {.path = borrowed ? OwnWorktree() : path.value_or(OwnWorktree()),
                    .branch = branch_,
                    .refs = refs,
                    .node_dir = node_.node().directory()},
                   node_.reporter());
  if (!std::exchange(branch_, {}).empty()) ReleaseBranch(node_.board(), node_.entry());
  if (!node_.node().step().is_final) node_.Store(BaseForgotten{});
}

}  // namespace bottega::campaign
