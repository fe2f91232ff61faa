#include "core/campaign/settings.hpp"

#include <set>

#include "core/campaign/node.hpp"
#include "core/node/preflight.hpp"

namespace bottega::campaign {
namespace {

struct OpenTree {
  std::string root;
  Frozen settings;
  Strings nodes;  ///< The tree's open nodes, with the root last.
  bool floor_could_not_run = false;
};

bool IsOpen(const Entry& entry) {
  return entry.record.is_managed() && entry.damage.empty() && !IsSettled(entry);
}

std::vector<OpenTree> OpenTreesOf(const Forest& forest, const std::string& scope) {
  std::map<std::string, OpenTree> trees;
  for (const Entry* entry : forest.Subtree(scope)) {
    const Entry& root = forest.RootOf(*entry);
    if (IsOpen(root)) trees.try_emplace(root.id(), OpenTree{root.id(), root.record.settings});
  }
  for (const Entry& entry : forest.entries()) {
    const auto tree = trees.find(forest.RootOf(entry).id());
    if (tree == trees.end() || !IsOpen(entry)) continue;
    if (stop::Takes(entry.record.progress.position.stop(), stop::Cure::kFixSettings))
      tree->second.floor_could_not_run = true;
    if (entry.id() != tree->first) tree->second.nodes.push_back(entry.id());
  }
  std::vector<OpenTree> open;
  for (auto& [root, tree] : trees) {
    tree.nodes.push_back(root);
    open.push_back(std::move(tree));
  }
  return open;
}

/// Updates the root last, so that after a crash the person is asked again.
void TakeNewSettings(Board& board, const OpenTree& tree, const Frozen& now) {
  for (const std::string& id : tree.nodes) {
    CampaignNode node(board, board.store().Lock(id));
    if (id == tree.root) node.bookkeeping().settings = now;
    if (!node.progress().base_commit.empty()) landing::LapseProofs(node.node());
    node.Save();
  }
}

void Freeze(Board& board, const std::string& root, const Frozen& now) {
  // Another process that holds the root's lock will store the settings itself.
  std::optional<LockedEntry> entry = board.store().TryLock(root);
  if (!entry || !IsOpen(**entry) || !(*entry)->record.settings.empty()) return;
  entry->bookkeeping().settings = now;
  entry->Save();
}

}  // namespace

Frozen ProvingSettingsOf(Board& board) {
  Frozen settings = ProvingSettings(board.session().settings());
  const Manifest& manifest = board.manifest();
  for (const RouteKind route : {RouteKind::kRoot, RouteKind::kCompound, RouteKind::kLeaf}) {
    for (const std::string& step : manifest.StepsOf(route)) {
      const StepRule& rule = manifest.steps.at(step);
      if (!rule.verify.empty()) settings["steps." + step + ".verify"] = sdk::Encode(rule.verify);
      if (rule.gate) settings["steps." + step + ".gate"] = sdk::Encode(*rule.gate);
    }
  }
  return settings;
}

bool IsRoot(const Board& board, const Entry& entry) {
  return board.Read([&](const Forest& forest) { return forest.ContainerOf(entry) == nullptr; });
}

void SettleSettings(Board& board, const std::string& scope) {
  const Frozen now = ProvingSettingsOf(board);
  std::vector<OpenTree> trees = board.Read(OpenTreesOf, scope);
  std::erase_if(trees, [&](const OpenTree& tree) { return tree.settings == now; });
  std::set<Frozen> agreed{Frozen{}};
  for (const OpenTree& tree : trees) {
    AgreeOnSettings(board.session().policy().takes_new_settings, "the work on " + tree.root,
                    tree.settings, now,
                    tree.floor_could_not_run || !agreed.insert(tree.settings).second);
  }
  const auto is_new = [](const OpenTree& tree) { return tree.settings.empty(); };
  if (std::ranges::any_of(trees, is_new)) WarnOfUncommitted(board.repository(), board.reporter());
  for (const OpenTree& tree : trees) {
    if (!is_new(tree)) {
      TakeNewSettings(board, tree, now);
    } else if (tree.nodes.size() > 1) {  // A root that is alone freezes them in its first turn.
      Freeze(board, tree.root, now);
    }
  }
}

void RereadSettingsAfterFloor(Board& board, const std::string& id) {
  const Frozen now = ProvingSettingsOf(board);
  for (const OpenTree& tree : board.Read(OpenTreesOf, id)) {
    if (tree.floor_could_not_run && tree.settings != now) TakeNewSettings(board, tree, now);
  }
}

}  // namespace bottega::campaign
