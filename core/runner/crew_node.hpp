#pragma once

#include "core/dispatch/provision.hpp"
#include "core/floors/tests.hpp"
#include "core/runner/briefing.hpp"
#include "core/runner/runner.hpp"
#include "core/runner/scheduler.hpp"

namespace bottega {

/// How an action ended. With no signal, the step goes on.
struct Acted {
  std::string signal;
  std::string reason;
};

/// A node that works unattended, in turns, beside others. It outlasts usage limits, overload and
/// interrupts by repeating the dispatch, and spends no attempt on them.
class CrewNode : public Node {
 public:
  /// `directory` is for its receipts and logs. `label` starts each of its messages.
  CrewNode(Crew& crew, std::string label, fs::path directory);

  /// `lock` is what its agents hold on to, and `lane` the one that the scheduler gave it.
  TurnEnd TakeTurn(const NodeLock& lock, const std::string& lane = {});

  const engine::Position& position() const final { return progress().position; }
  engine::Facts Observe() final;
  void Record(const engine::Transition& transition) final;
  void Work(const Strings& workers) final;
  bool Admits(const engine::Effect& effect) override;

  virtual const Progress& progress() const = 0;
  /// Makes the event durable, and applies it to progress().
  virtual void Store(const NodeEvent& event) = 0;
  virtual Placement placement() = 0;
  /// Saves the work, and gives up the worktree and the local branch.
  virtual void Vacate();
  /// After a change of the settings that prove work. A node that is landing goes back to its proof.
  void LapseProofs();

  Crew& crew() const { return crew_; }
  Reporter& reporter() { return reporter_; }
  const std::string& label() const { return reporter_.label(); }
  const fs::path& directory() const { return directory_; }
  fs::path RunDir(int run, const std::string& role) const;
  /// Empty when the receipt is gone.
  std::string MessageOf(int run, const std::string& role) const;

  Workspace& workspace();
  floors::TestFloor Tests(const std::vector<engine::FloorChecked>& history);
  /// For a pending floor that needs no person: when to look again.
  void LookAgainAt(EpochSeconds time) { not_before_ = time; }

 protected:
  /// For work outside a turn. `lock` must outlive that work.
  void Hold(const NodeLock& lock) { lock_ = &lock; }
  Site site();
  void CloseWorkspace() { workspace_.reset(); }
  const engine::Step& step() const { return *route().Find(position().step); }
  /// Notes, setbacks and, for a node that holds code, its work and evidence.
  std::string ContextSections(bool holds_code);

  /// The branch that its work is for.
  virtual std::string BaseBranch() = 0;
  /// What verdicts and proofs are about just now.
  virtual std::string Subject() = 0;
  /// The role in config.json whose profile the worker uses.
  virtual std::string BindingOf(const std::string& worker) const { return worker; }
  /// The role and its signals are filled in afterwards.
  virtual Briefing Brief(const std::string& role) = 0;
  /// Takes what a good dispatch made. It may be asked twice, after a crash.
  virtual void TakeProduct(const fs::path& run_dir, engine::WorkFinished& finished) = 0;
  virtual Acted Act(const std::string& action) = 0;
  /// The lane of the present step, if it has one.
  virtual std::string Lane() { return {}; }

 private:
  void ShowWait(const engine::Effect& last);
  std::string LaneNeeded();
  void DispatchRoles(Strings roles);
  void Conclude(int run, const Receipt& receipt);
  bool PlanRepeat(const Receipt& receipt);

  Crew& crew_;
  LabelledReporter reporter_;
  Context context_;
  fs::path directory_;
  const NodeLock* lock_ = nullptr;
  std::optional<Workspace> workspace_;

  std::string held_lane_;
  bool has_dispatched_ = false;
  EpochSeconds not_before_ = 0;
  std::size_t mishaps_ = 0;  ///< Dispatches in a row that were repeated, limits aside.
  EpochSeconds backs_off_until_ = 0;
  std::unique_ptr<LiveLine> wait_line_;
};

/// For a product that bottega cannot take: its agent has another attempt, and is told why.
void SendBack(engine::WorkFinished& finished, const std::string& reason);

/// Gives one node its turns until it rests.
void RunAlone(CrewNode& node, const NodeLock& lock);

}  // namespace bottega
