// One node of a campaign on its route, for as long as its lock is held.
#pragma once

#include "core/campaign/board.hpp"
#include "core/campaign/worktree.hpp"
#include "core/landing/delivery.hpp"

namespace bottega::campaign {

class CampaignNode : private NodeHome, private Requirements {
 public:
  /// The entry must be managed.
  CampaignNode(Board& board, LockedEntry entry);

  Node& node() { return node_; }
  Board& board() const { return board_; }
  LockedEntry& locked() { return entry_; }
  const Entry& entry() const { return *entry_; }
  const Record& record() const { return entry_->record; }
  Bookkeeping& bookkeeping() { return entry_.bookkeeping(); }
  NodeWorktree& worktree() { return worktree_; }
  const git::Repository& repository() const { return board_.repository(); }
  Reporter& reporter() { return node_.reporter(); }
  const engine::Route& route() const { return node_.route(); }
  const Progress& progress() const override { return record().progress; }
  const engine::Position& position() const { return progress().position; }
  const std::string& target() const { return node_.BaseBranch(); }
  RouteKind route_kind() const { return RouteFor(record(), is_campaign_, board_.manifest()); }
  bool holds_code() const;
  bool is_at_final_review() const;
  bool IsPullMerged();
  std::string Document(const std::string& name) const;

  /// Call before the node's first turn. Catches up with what happened between runs.
  void Reconcile();
  TurnEnd Turn(const std::string& lane);
  /// Whether the node has `step` autonomy and has finished its one step for this run.
  bool has_had_its_step() const;

  /// Applies the event. Saves at once if an outside effect depends on it; otherwise Save does.
  void Store(const NodeEvent& event) override;
  void Save(sdk::EditIssue edit = {}) { entry_.Save(std::move(edit)); }

 private:
  Placement placement() override { return worktree_.placement(); }
  void UpdateWorktree() override { worktree_.FollowTarget(); }
  Strings RecordedNotesAbove() const override;
  bool HasLanded() override;
  Briefing Brief(const std::string& role) override;
  void TakeProduct(const Receipt& receipt, const fs::path& run_dir,
                   engine::WorkFinished& finished) override;
  void CompleteInput(proof::FloorInput& input) override;
  std::optional<std::string> ProfileOf(const std::string& worker) override;

  NodeSpec Spec() const;
  void AddLanding();
  void FollowRoute();
  /// Whether a change of the mode or the manifest has left the node at a step it cannot finish.
  bool IsOnFormerRoute() const;
  void Close();
  /// Merges in what the node needs before it goes on: its target's tip, or the trunk.
  void TakeInOthersWork();
  bool is_deep() const;
  std::string ApprovedPlan();
  Shipment shipment();
  ShipmentText TextToShip() const;

  Board& board_;
  LockedEntry entry_;
  Mode mode_;  ///< While the node is locked, only the autonomy can change, through an ancestor.
  bool is_campaign_;
  std::string first_step_;
  RouteKind followed_;
  Node node_;
  NodeWorktree worktree_;
  std::unique_ptr<Delivery> delivery_;  ///< Null for a campaign's root.
};

/// The node's name in messages, such as "12 Add a cart".
std::string LabelOf(const Entry& entry);

/// The directories of the node and its ancestors, nearest first, under `nodes_dir`.
Lineage LineageOf(const Forest& forest, const Entry& entry, const fs::path& nodes_dir);

}  // namespace bottega::campaign
