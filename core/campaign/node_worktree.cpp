// Where a node's agents work: cut from the target when first needed, and found again by its branch.
#include <fmt/core.h>

#include "core/campaign/branches.hpp"
#include "core/campaign/node.hpp"
#include "core/git/remote.hpp"
#include "core/git/worktree.hpp"

namespace bottega::campaign {

std::string CampaignNode::TipOf(const std::string& branch) const {
  const git::Repository& repository = board_.repository();
  return git::RequireOnRemote(repository, git::BaseRemote(repository.git()), branch);
}

std::string CampaignNode::FreshTip() const {
  if (!entry_.record.is_container()) return TipOf(target_);
  const git::Repository& repository = board_.repository();
  const auto tip = git::TipOnRemote(repository, git::BaseRemote(repository.git()), target_);
  return tip ? *tip : TipOf(board_.trunk());
}

void CampaignNode::CutAt(const std::string& tip) {
  const git::Git& git = board_.repository().git();
  branch_ = ClaimBranch(board_, entry_, crew().settings());
  // A branch that is there already keeps its work, and is compared with where it forked.
  const std::string base = git.Ask({"merge-base", tip, "refs/heads/" + branch_}).value_or(tip);
  record().cut_from = target_;
  Store(Synced{base, git.TreeOf(base)});
}

void CampaignNode::FollowTarget() {
  if (!record().is_container()) return;
  const std::string tip = FreshTip();
  const bool has_moved = tip != progress().base_commit;
  if (!has_moved && !HoldsOwnWork()) return;
  SetWorkAside();
  CutAt(tip);
  if (has_moved) record().progress.position.floors.clear();  // They spoke of the old tip.
}

bool CampaignNode::HoldsOwnWork() {
  const git::Git& git = board_.repository().git();
  const auto tip = git.FindCommit("refs/heads/" + branch_);
  if (!tip) return false;
  if (tip != progress().base_commit) return true;
  CloseWorkspace();
  const fs::path path = WorktreeOnBranch().value_or(OwnWorktree());
  auto workspace = ReclaimWorkspace(board_.repository(), path, RefsOf(entry_.id()), reporter());
  return workspace && workspace->Current().tree != git.TreeOf(*tip);
}

void CampaignNode::SetWorkAside() {
  const bool has_work = HoldsOwnWork();
  const std::string branch = branch_;
  Vacate();
  if (!has_work) return;
  const std::string news = fmt::format("what {} held is not on {}, and is set aside under {}",
                                       branch, target_, RefsOf(entry_.id()));
  reporter().Warning(news);
  record().Log(news, board_.now());
}

std::string CampaignNode::StartingCommit() {
  const git::Repository& repository = board_.repository();
  const git::Git& git = repository.git();
  if (!git.FindCommit(progress().base_commit)) FreshTip();
  const std::optional<Proposed>& pull = progress().pull;
  if (holds_code() && pull && pull->number != 0) {
    if (!git.FindCommit(pull->commit))
      git::TipOnRemote(repository, board_.forge().head_remote(), record().branch);
    if (git.FindCommit(pull->commit)) return pull->commit;
  }
  if (!git.FindCommit(progress().base_commit)) CutAt(FreshTip());
  return progress().base_commit;
}

void CampaignNode::RestartIfWorkIsLost() {
  const git::Repository& repository = board_.repository();
  if (progress().base_commit.empty() || repository.HasBranch(branch_)) return;
  const git::Git& git = repository.git();
  const std::string tree = progress().tree;
  const std::string start = StartingCommit();
  const bool has_base = git.IsAncestor(progress().base_commit, start);
  if (has_base && git.Ask({"cat-file", "-e", tree})) return;

  reporter().Warning("the work that was not pushed is not in this clone, so it is done again");
  const std::string base = git.Run({"merge-base", start, FreshTip()});
  Store(Synced{base, git.TreeOf(start)});
  const std::string step = record().step();
  const bool was_pushed =
      start != base && route().Find(step + "/" + landing::kFirstStep) != nullptr;
  Store(engine::Resumed{
      .step = was_pushed ? step : board_.manifest().StepMaking(Product::kCode, RouteKind::kLeaf)});
}

fs::path CampaignNode::OwnWorktree() const {
  return git::FindWorktree(board_.repository(), "node-" + NameOfNode(entry_.id()));
}

std::optional<fs::path> CampaignNode::WorktreeOnBranch() const {
  const git::Repository& repository = board_.repository();
  for (const git::Worktree& worktree : git::ListWorktrees(repository)) {
    if (branch_.empty() || worktree.branch != branch_) continue;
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

std::optional<fs::path> CampaignNode::TakeSharedWorktree(const std::string& start) {
  const git::Repository& repository = board_.repository();
  const std::string& named = crew().settings().shared_worktree;
  if (named.empty() || repository.HasBranch(branch_) || git::IsWorktree(OwnWorktree())) return {};
  const fs::path path = fs::weakly_canonical(repository.checkout() / named);
  std::optional<FileLock> lock(repository.private_dir() / "shared-worktree.lock");
  const std::vector<git::Worktree> worktrees = git::ListWorktrees(repository);
  const auto shared = std::ranges::find(worktrees, path, &git::Worktree::path);
  if (shared == worktrees.end() || shared->is_users_checkout || !git::IsWorktree(path)) {
    reporter().Warning(fmt::format(
        "shared_worktree is not a second worktree of this repository: {}", path.string()));
    return std::nullopt;
  }
  auto workspace = Workspace::Find(repository, path, RefsOf(entry_.id()));
  if (!workspace) return std::nullopt;
  const git::Git& git = workspace->git();
  const bool is_taken = IsClaimedByOpenNode(board_, shared->branch);
  if (is_taken || shared->is_locked || !git::IsIdle(git) || !git.IsAncestor("HEAD", start))
    return std::nullopt;
  workspace->Forget();
  // Git would otherwise overwrite ignored files without a word.
  const Completed taken = git.Attempt(
      {"switch", "--quiet", "--no-overwrite-ignore", "--no-track", "--create", branch_, start},
      git::WithoutHooks());
  if (!taken.ok()) return std::nullopt;
  lock.reset();
  git::RunCheckoutHook(git, reporter());
  return path;
}

Placement CampaignNode::placement() {
  if (placement_) return *placement_;
  if (progress().base_commit.empty()) CutAt(FreshTip());
  const bool makes_none = landing::IsAfterMerge(position().step);
  if (!makes_none) branch_ = ClaimBranch(board_, entry_, crew().settings());
  const std::string start = makes_none ? "" : StartingCommit();
  std::optional<fs::path> path = WorktreeOnBranch();
  if (!path && !makes_none) path = TakeSharedWorktree(start);
  return placement_.emplace(Placement{.path = path.value_or(OwnWorktree()),
                                      .branch = branch_,
                                      .start = start,
                                      .tree = progress().last_runs.empty() ? "" : progress().tree,
                                      .refs = RefsOf(entry_.id()),
                                      .setup_log = directory() / "setup.log",
                                      .node_dir = directory()});
}

void CampaignNode::Vacate() {
  CloseWorkspace();
  placement_.reset();
  const git::Repository& repository = board_.repository();
  const std::optional<fs::path> path = WorktreeOnBranch();
  const bool is_borrowed = path && path->filename() != OwnWorktree().filename();
  const std::string refs = RefsOf(entry_.id());
  auto borrowed =
      is_borrowed ? ReclaimWorkspace(repository, *path, refs, reporter()) : std::nullopt;
  if (borrowed) {
    const std::string& landed_in = record().landed_in;
    const std::string rest = landed_in.empty() ? progress().base_commit : landed_in;
    HandBackWorkspace(*borrowed, directory(), rest.empty() ? "HEAD" : rest, reporter());
  }
  DiscardWorkspace(repository,
                   {.path = borrowed ? OwnWorktree() : path.value_or(OwnWorktree()),
                    .branch = branch_,
                    .refs = refs,
                    .node_dir = directory()},
                   reporter());
  if (!std::exchange(branch_, {}).empty()) ReleaseBranch(board_, entry_);
  if (!landing::IsAfterMerge(position().step)) Store(Synced{});
}

}  // namespace bottega::campaign
