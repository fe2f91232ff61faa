#include "cli/campaign/steps.hpp"

#include <fmt/core.h>

#include "cli/json_output.hpp"
#include "cli/render.hpp"

namespace bottega::cli {
namespace {

using campaign::NodeView;
using campaign::State;

class TreePrinter {
 public:
  explicit TreePrinter(const std::vector<NodeView>& nodes) {
    std::set<std::string> ids;
    for (const NodeView& node : nodes) ids.insert(node.id);
    for (const NodeView& node : nodes)
      children_[ids.contains(node.parent.value_or("")) ? *node.parent : ""].push_back(&node);
  }

  std::string Print() {
    for (const NodeView* top : children_[""]) Add(*top, "", "");
    return text_;
  }

 private:
  /// `branch` is the prefix of the node's own line, and `trunk` that of the lines below it.
  void Add(const NodeView& node, const std::string& branch, const std::string& trunk) {
    const bool has_step = node.step && node.state != State::kClosed;
    const bool is_root = branch.empty() && node.target && node.state != State::kClosed;
    text_ += fmt::format("{:<10}{}{} {}{}{}\n", sdk::NameOf(node.state), branch, node.id,
                         OneLine(node.title), has_step ? "  [" + *node.step + "]" : "",
                         is_root ? "  → " + *node.target : "");
    const std::vector<const NodeView*>& children = children_[node.id];
    const std::string margin = fmt::format("{:<10}{}{}", "", trunk, children.empty() ? "  " : "│ ");
    if (node.reason) text_ += margin + *node.reason + "\n";
    if (node.next) text_ += margin + "next: " + *node.next + "\n";
    for (const NodeView* child : children) {
      const bool is_last = child == children.back();
      Add(*child, trunk + (is_last ? "└─ " : "├─ "), trunk + (is_last ? "   " : "│  "));
    }
  }

  std::map<std::string, std::vector<const NodeView*>> children_;
  std::string text_;
};

/// "1 parked, 2 ready, 4 closed; cost $1.20"
std::string Totals(const std::vector<NodeView>& nodes) {
  Strings counts;
  for (const State state : {State::kParked, State::kWaiting, State::kRunning, State::kReady,
                            State::kBlocked, State::kClosed, State::kUnmanaged}) {
    const auto count = std::ranges::count(nodes, state, &NodeView::state);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, sdk::NameOf(state)));
  }
  std::optional<double> cost;
  for (const NodeView& node : nodes) {
    if (node.cost_usd) cost = cost.value_or(0) + *node.cost_usd;
  }
  return Join(counts, ", ") + (cost ? "; cost " + MoneyText(cost) : "");
}

template <class Enum>
std::string NameOrNothing(const std::optional<Enum>& value) {
  return value ? sdk::NameOf(*value) : "";
}

}  // namespace

std::string TreeText(const std::vector<NodeView>& nodes) {
  if (nodes.empty())
    return "no campaign here yet; to make one: bottega campaign start --title TITLE --brief FILE";
  const bool can_move = std::ranges::count(nodes, State::kReady, &NodeView::state) > 0;
  return TreePrinter(nodes).Print() + "\n" + Totals(nodes) +
         (can_move ? "\nnext: bottega campaign run" : "");
}

std::string NodeText(const campaign::NodeDetail& node) {
  std::string text = fmt::format("{} {}\n", node.id, OneLine(node.title));
  const std::vector<std::pair<const char*, std::string>> fields{
      {"state", sdk::NameOf(node.state)},
      {"reason", node.reason.value_or("")},
      {"route", NameOrNothing(node.route)},
      {"step", node.step.value_or("")},
      {"parent", node.parent.value_or("")},
      {"after", Join(node.after, ", ")},
      {"autonomy", NameOrNothing(node.autonomy)},
      {"delivery", NameOrNothing(node.delivery)},
      {"target", node.target.value_or("")},
      {"worktree", node.worktree ? ShortPath(*node.worktree) : ""},
      {"pull", node.pull_request_url.value_or("")},
      {"receipts", fs::exists(node.receipts) ? ShortPath(node.receipts) : ""}};
  for (const auto& [name, value] : fields) text += Field(name, value);
  if (!Trim(node.description).empty()) text += fmt::format("\n{}\n", Trim(node.description));
  if (!node.log.empty()) text += fmt::format("\n── log\n\n{}\n", Join(node.log, "\n"));
  for (const auto& [name, document] : node.documents)
    text += fmt::format("\n── {}\n\n{}\n", name, TrimEnd(document));
  return node.next ? text + "\nnext: " + *node.next : std::string(TrimEnd(text));
}

int ReportRun(Invocation& call, campaign::Board& board, const std::string& id) {
  const std::vector<NodeView> nodes = campaign::ViewsOf(board, id);
  if (!PrintJson(call.console(), nodes)) call.console().Line(TreeText(nodes));
  const auto count = [&](State state) {
    return std::ranges::count(nodes, state, &NodeView::state);
  };
  for (const NodeView& node : nodes) {
    if (node.state == State::kWaiting && node.next && node.pull_request &&
        !HasWebPage(*node.pull_request_url))
      SayHowToMerge(call.console(), board.forge(), board.forge().GetPull(*node.pull_request));
  }
  if (count(State::kParked) > 0 || board.session().steering().has_heard_stop()) return kExitStopped;
  const bool is_closed = count(State::kClosed) + count(State::kUnmanaged) == std::ssize(nodes);
  return is_closed ? kExitDone : kExitWaiting;
}

}  // namespace bottega::cli
