// Nodes as `campaign status` and `campaign show` print them. The JSON keys must never change.
#pragma once

#include "core/campaign/board.hpp"
#include "core/campaign/status.hpp"

namespace bottega::campaign {

BOOST_DEFINE_ENUM_CLASS(Kind, kLeaf, kContainer)

struct NodeView {
  std::string id;
  std::optional<std::string> parent;
  std::string title;
  Kind kind = Kind::kLeaf;
  std::optional<RouteKind> route;
  std::optional<std::string> step;
  State state = State::kUnmanaged;
  std::optional<std::string> reason;
  std::optional<std::string> next;  ///< The command that unblocks a node that needs a person.
  std::optional<std::string> target;
  std::optional<std::string> branch;
  std::optional<std::string> worktree;
  std::optional<Autonomy> autonomy;
  std::optional<DeliveryMode> delivery;
  Strings after;
  std::string url;
  std::optional<std::string> pull_request_url;
  std::optional<double> cost_usd;
  std::optional<std::int64_t> pull_request;  ///< The pull request's number.
};
BOOST_DESCRIBE_STRUCT(NodeView, (),
                      (id, parent, title, kind, route, step, state, reason, next, target, branch,
                       worktree, autonomy, delivery, after, url, pull_request_url, cost_usd,
                       pull_request))

struct NodeDetail : NodeView {
  std::string description;
  std::vector<NamedText> documents;
  Strings log;
  std::string receipts;  ///< The folder of the node's receipts, which may not exist.
};
BOOST_DESCRIBE_STRUCT(NodeDetail, (NodeView), (description, documents, log, receipts))

NodeView ViewOf(const Board& board, const std::string& id);

/// The subtree of `id`, or all nodes, oldest first and as the board last read them.
std::vector<NodeView> ViewsOf(const Board& board, const std::string& id);
/// As above, from `forest` instead of the board's cache.
std::vector<NodeView> ViewsOf(const Board& board, const Forest& forest, const std::string& id);
/// As ViewsOf, from a fresh listing. `typed` is an id as a person typed it.
std::vector<NodeView> ListViews(Board& board, const std::string& typed);

NodeDetail DetailOf(Board& board, const std::string& id);

}  // namespace bottega::campaign
