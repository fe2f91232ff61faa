// One node of a campaign on the engine, for as long as its lock is held.
#pragma once

#include "core/campaign/board.hpp"
#include "core/runner/lander.hpp"

namespace bottega::campaign {

class CampaignNode : public CrewNode {
 public:
  /// The node must be managed.
  CampaignNode(Board& board, Entry entry, NodeLock lock);

  Board& board() const { return board_; }
  const Entry& entry() const { return entry_; }
  campaign::Record& record() { return entry_.record; }
  RouteKind route_kind() const;

  /// Before its first turn: takes in what happened while no run held it.
  void Reconcile();
  TurnEnd Turn(const std::string& lane);
  /// Whether its autonomy makes it rest now, for the rest of this run.
  bool has_had_its_step() const;
  /// Writes the record to the tracker.
  void Save(sdk::EditIssue edit = {}) { board_.Save(entry_, std::move(edit)); }

  const engine::Route& route() const override;
  const Progress& progress() const override { return entry_.record.progress; }
  /// Durable at once if an outside effect depends on it, and otherwise with the next Save.
  void Store(const NodeEvent& event) override;
  bool Admits(const engine::Effect& effect) override;
  engine::FloorChecked Check(const std::string& floor) override;
  Placement placement() override;
  void Vacate() override;
  /// Vacates a node whose work, if it has any, will not land, and says where that is kept.
  void SetWorkAside();

 private:
  // In node.cpp.
  std::string BaseBranch() override { return target_; }
  std::string Subject() override;
  std::string BindingOf(const std::string& worker) const override;
  void TakeProduct(const fs::path& run_dir, engine::WorkFinished& finished) override;
  Acted Act(const std::string& action) override;
  std::string Lane() override { return target_; }
  void TakeChildren(const fs::path& run_dir, engine::WorkFinished& finished);
  Acted FanOut();
  Acted ProposeRework();
  /// Whether a change of its mode or of the manifest has left it in a part that it cannot finish.
  bool IsOnFormerRoute() const;
  /// Of its mode, this alone can change while its lock is held: it is set on a node above.
  void FollowAutonomy();
  void Close();
  engine::Route TailOf(RouteKind route) const;
  bool holds_code() const;
  bool is_deep() const;
  Lander& lander();
  std::string Document(const std::string& name) const;

  // In node_briefing.cpp.
  Briefing Brief(const std::string& role) override;
  std::string Material();
  std::string PullBody() const;

  // In node_floors.cpp.
  engine::FloorChecked CheckOwn(const std::string& floor);
  engine::FloorChecked CheckFile(const std::string& path);
  engine::FloorChecked CheckCommand(const std::string& line);
  engine::FloorChecked CheckVerdict();
  engine::FloorChecked CheckFanOut();
  engine::FloorChecked CheckChildrenTerminal();
  engine::FloorChecked CheckChildrenLanded();

  // In node_integration.cpp.
  Acted ProposeCampaign();
  engine::FloorChecked CheckCampaignPull();
  std::string CampaignBody() const;

  // In node_worktree.cpp.
  std::string TipOf(const std::string& branch) const;
  /// The target's tip, or the trunk's if a container's target is gone, as after its merge.
  std::string FreshTip() const;
  void CutAt(const std::string& tip);
  /// For a container, whose floors speak of what its children have landed.
  void FollowTarget();
  /// Whether its branch or worktree holds more than the commit that it was cut from.
  bool HoldsOwnWork();
  void RestartIfWorkIsLost();
  std::string StartingCommit();
  fs::path OwnWorktree() const;
  std::optional<fs::path> WorktreeOnBranch() const;
  std::optional<fs::path> TakeSharedWorktree(const std::string& start);

  Board& board_;
  Entry entry_;
  NodeLock lock_;
  Mode mode_;
  std::string target_;
  std::string branch_;  ///< In this clone. Empty until it has one.
  bool is_campaign_;
  std::string first_step_;
  mutable std::map<RouteKind, engine::Route> routes_;
  std::optional<Placement> placement_;
  std::optional<Lander> lander_;
};

/// "12 Add a cart", as messages name a node.
std::string LabelOf(const Entry& entry);

}  // namespace bottega::campaign
