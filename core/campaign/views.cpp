#include "core/campaign/views.hpp"

#include "core/git/worktree.hpp"

namespace bottega::campaign {
namespace {

std::optional<std::string> UnlessEmpty(const std::string& text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

NodeView ViewOf(const Board& board, const Forest& forest, const Entry& entry) {
  const Record& record = entry.record;
  Standing standing = StandingOf(forest, entry, board.manifest());
  const bool could_run = standing.is_due && standing.state != State::kParked;
  if (could_run && board.IsLocked(entry.id())) standing = {State::kRunning};
  NodeView view{.id = entry.id(),
                .parent = UnlessEmpty(forest.ParentOf(entry)),
                .title = entry.issue.title,
                .kind = record.is_container() ? Kind::kContainer : Kind::kLeaf,
                .step = UnlessEmpty(record.step()),
                .state = standing.state,
                .reason = UnlessEmpty(standing.reason),
                .hint = UnlessEmpty(standing.hint),
                .after = entry.issue.blocked_by,
                .url = entry.issue.url,
                .cost_usd = record.progress.cost_usd};
  if (!record.is_managed()) return view;
  const Mode mode = forest.ModeOf(entry);
  view.route = forest.RouteOf(entry, board.manifest());
  view.target = board.TargetOf(mode);
  view.autonomy = mode.autonomy;
  view.delivery = mode.delivery;
  if (!record.progress.base_commit.empty()) view.branch = BranchOf(entry.id());
  if (record.progress.pull) view.pull_request = UnlessEmpty(record.progress.pull->url);
  return view;
}

}  // namespace

std::vector<NodeView> ViewsOf(Board& board, const std::string& id) {
  std::map<std::string, std::string> worktrees;
  for (const git::Worktree& worktree : git::ListWorktrees(board.repository())) {
    if (git::IsWorktree(worktree.path)) worktrees[worktree.branch] = worktree.path;
  }
  return board.Read([&](const Forest& forest) {
    std::vector<NodeView> views;
    for (const Entry* entry : forest.Subtree(id)) {
      NodeView& view = views.emplace_back(ViewOf(board, forest, *entry));
      if (!view.branch || !worktrees.contains(*view.branch)) continue;
      view.worktree = worktrees[*view.branch];
      if (view.state == State::kClosed)
        view.reason = "work that did not land is in " + *view.worktree;
    }
    return views;
  });
}

NodeDetail DetailOf(Board& board, const std::string& id) {
  const std::vector<NodeView> views = ViewsOf(board, id);
  const Entry entry = board.Get(id);
  return {*std::ranges::find(views, id, &NodeView::id), entry.issue.body, DocumentsOf(board, id),
          entry.record.log, board.DirectoryOf(id) / "runs"};
}

}  // namespace bottega::campaign
