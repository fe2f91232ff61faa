#include "core/campaign/views.hpp"

#include "core/campaign/branches.hpp"
#include "core/git/worktree.hpp"

namespace bottega::campaign {
namespace {

std::optional<std::string> UnlessEmpty(const std::string& text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

/// Worktree paths by branch name.
using Worktrees = std::map<std::string, std::string>;

Worktrees WorktreesOf(const git::Repository& repository) {
  Worktrees worktrees;
  for (const git::Worktree& worktree : git::ListWorktrees(repository)) {
    if (!worktree.is_users_checkout && git::IsWorktree(worktree.path))
      worktrees[worktree.branch] = worktree.path;
  }
  return worktrees;
}

NodeView ViewIn(const Board& board, const Forest& forest, const Entry& entry,
                const Worktrees& worktrees) {
  const Record& record = entry.record;
  Status status = StatusOf(forest, entry, board.manifest());
  const bool could_run = status.is_due && status.state != State::kParked;
  if (could_run && board.files().IsLocked(entry.id())) status = {State::kRunning};
  NodeView view{.id = entry.id(),
                .parent = UnlessEmpty(forest.ParentOf(entry)),
                .title = entry.issue.title,
                .kind = record.is_container() ? Kind::kContainer : Kind::kLeaf,
                .step = UnlessEmpty(record.step()),
                .state = status.state,
                .reason = UnlessEmpty(status.reason),
                .next = UnlessEmpty(status.hint),
                .after = entry.issue.blocked_by,
                .url = entry.issue.url,
                .cost_usd = record.progress.cost_usd};
  if (!record.is_managed()) return view;
  const Mode mode = forest.ModeOf(entry);
  view.route = forest.RouteOf(entry, board.manifest());
  view.target = board.TargetOf(mode);
  view.autonomy = mode.autonomy;
  view.delivery = mode.delivery;
  if (!record.progress.base_commit.empty()) view.branch = RemoteBranchOf(entry);
  if (record.progress.pull) view.pull_request_url = record.progress.pull->url;
  if (record.progress.pull) view.pull_request = record.progress.pull->number;
  if (!view.branch || !worktrees.contains(*view.branch)) return view;
  view.worktree = worktrees.at(*view.branch);
  if (view.state == State::kClosed) view.reason = "work that did not land is in " + *view.worktree;
  return view;
}

}  // namespace

NodeView ViewOf(const Board& board, const std::string& id) {
  const Entry entry = board.store().Cached(id);
  const Worktrees worktrees = WorktreesOf(board.repository());
  return board.Read([&](const Forest& forest) { return ViewIn(board, forest, entry, worktrees); });
}

std::vector<NodeView> ViewsOf(const Board& board, const std::string& id) {
  return board.Read([&](const Forest& forest) { return ViewsOf(board, forest, id); });
}

std::vector<NodeView> ViewsOf(const Board& board, const Forest& forest, const std::string& id) {
  const Worktrees worktrees = WorktreesOf(board.repository());
  const std::vector<const Entry*> entries = forest.Subtree(id);
  std::vector<NodeView> views;
  views.reserve(entries.size());
  for (const Entry* entry : entries) views.push_back(ViewIn(board, forest, *entry, worktrees));
  return views;
}

std::vector<NodeView> ListViews(Board& board, const std::string& typed) {
  Forest outline = board.store().ListOutline();
  if (typed.empty()) return ViewsOf(board, outline, "");
  const Entry top = board.store().Load(typed);
  outline.Put(top);  // The listing lacks an issue that has no label.
  return ViewsOf(board, outline, top.id());
}

NodeDetail DetailOf(Board& board, const std::string& id) {
  const Entry entry = board.store().Cached(id);
  return {ViewOf(board, id), entry.issue.body, board.DocumentsOf(id), entry.record.log,
          board.files().DirectoryOf(id) / "runs"};
}

}  // namespace bottega::campaign
