// One node of a campaign on its route, for as long as its lock is held.
#pragma once

#include "core/campaign/board.hpp"
#include "core/campaign/worktree.hpp"
#include "core/landing/lander.hpp"

namespace bottega::campaign {

class CampaignNode : public Node {
 public:
  /// The node must be managed.
  CampaignNode(Board& board, Entry entry, NodeLock lock);

  Board& board() const { return board_; }
  Entry& entry() { return entry_; }
  const Entry& entry() const { return entry_; }
  campaign::Record& record() { return entry_.record; }
  NodeWorktree& worktree() { return worktree_; }
  Lander& lander() { return lander_; }
  const std::string& target() const { return target_; }
  RouteKind route_kind() const { return RouteFor(entry_.record, is_campaign_, board_.manifest()); }
  bool holds_code() const;
  bool is_at_final_review() const;
  /// Asks the forge.
  bool IsPullMerged();
  std::string Document(const std::string& name) const;

  /// Before its first turn: takes in what happened while no run held it.
  void Reconcile();
  TurnEnd Turn(const std::string& lane);
  /// Whether its autonomy makes it rest now, for the rest of this run.
  bool has_had_its_step() const;
  /// Writes the record to the tracker.
  void Save(sdk::EditIssue edit = {}) { board_.Save(entry_, std::move(edit)); }

  const Progress& progress() const override { return entry_.record.progress; }
  /// Durable at once if an outside effect depends on it, and otherwise with the next Save.
  void Store(const NodeEvent& event) override;
  Placement placement() override { return worktree_.placement(); }
  void Vacate() override { worktree_.Vacate(); }
  std::string Subject() override;
  proof::Trial trial() override;
  std::string Request() override;
  std::string ApprovedPlan() override;
  Lineage lineage() const override;
  Strings NotesFromAbove() const override;
  std::optional<fs::path> FeedbackDirectory() const override;
  std::string name() const override { return "#" + entry_.id(); }
  std::string AuthorRole() const override;
  bool IsWantedByPerson() override { return entry_.issue.closed || Node::IsWantedByPerson(); }

 private:
  const NodeLock& lock() const override { return lock_; }
  std::string BaseBranch() const override { return target_; }
  std::string ProfileOf(const std::string& worker) override;
  Briefing Brief(const std::string& role) override;
  void TakeProduct(const fs::path& run_dir, engine::WorkFinished& finished) override;
  bool Admits(const engine::Effect& /*effect*/) const override { return !has_had_its_step(); }

  engine::Effect Decide(const engine::Facts& facts) override;
  void FollowRoute();
  /// Whether a change of its mode or of the manifest has left it in a part that it cannot finish.
  bool IsOnFormerRoute() const;
  /// Of its mode, this alone can change while its lock is held: it is set on a node above.
  void RefreshPolicy() override;
  void Close();
  /// What has to be merged in before it goes on: its target's tip, or the trunk.
  void TakeInOthersWork();
  bool is_deep() const;
  Delivery delivery();

  Board& board_;
  Entry entry_;
  NodeLock lock_;
  Mode mode_;
  std::string target_;
  bool is_campaign_;
  std::string first_step_;
  RouteKind followed_;
  NodeWorktree worktree_;
  Lander lander_;
};

/// "12 Add a cart", as messages name a node.
std::string LabelOf(const Entry& entry);

/// `nodes_dir` holds the directories of all nodes.
Lineage LineageOf(const Forest& forest, const Entry& entry, const fs::path& nodes_dir);

}  // namespace bottega::campaign
