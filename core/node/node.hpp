// A task, a story's spec, a scenario, or a piece of a campaign: whatever moves along a route.
#pragma once

#include "core/dispatch/setup_cmd.hpp"
#include "core/engine/engine.hpp"
#include "core/node/narrator.hpp"
#include "core/node/notes.hpp"
#include "core/node/process.hpp"
#include "core/node/retries.hpp"
#include "core/node/routes.hpp"
#include "core/node/scheduler.hpp"
#include "core/proof/coverage/ahead.hpp"
#include "core/proof/suite/background.hpp"

namespace bottega {

/// How an action ended. With no signal, the step goes on.
struct ActionResult {
  std::string signal;
  std::string reason;
};

/// The work as merged into its target, for checks to examine instead of the worktree.
struct MergedWork {
  StackedCommit base;
  StackedCommit work;
};

/// Performs the engine's effects, in turns, and records the results.
class Node final {
 public:
  using Floor = std::function<engine::Proof(const proof::FloorInput&)>;

  Node(Session& session, NodeSpec spec, NodeHome& home, Requirements& requirements);

  // A process registers here what its route names. `labels` and `signals` are the outcomes that
  // edges may use. Registering a name twice throws.
  /// Adds a check of the work, replacing any check of that name in core/proof.
  void AddFloor(const std::string& name, Floor check, Strings labels = {});
  /// Adds a check that needs no worktree, such as one that asks the forge.
  void AddCondition(const std::string& name, std::function<engine::Proof()> check,
                    Strings labels = {});
  void AddAction(const std::string& name, std::function<ActionResult()> act, Strings signals = {});
  /// Refuses a route that names what the node lacks. See Vocabulary for the other arguments.
  void Follow(engine::Route route, Strings products = {}, Strings other_steps = {});

  /// Advances the node. `lane` is the merge queue that it holds, if any. Throws when interrupted.
  TurnEnd TakeTurn(const std::string& lane = {});
  /// Gives the node turns until it finishes, stops or needs a person.
  void RunAlone();
  /// Concludes the agent runs that a crashed bottega left open.
  void Recover();
  /// Records the notes that people have left since the last call.
  void TakeNotes();
  /// Parks the node if a person has stopped it. Returns whether it did.
  bool ParkIfStopped(ActiveWork& active);
  /// Whether a person's stop or unseen note must be handled before the node goes on.
  bool IsWantedByPerson();

  engine::Proof Check(const std::string& floor);
  engine::Proof CheckOn(const std::string& floor, const MergedWork& merged);
  proof::FloorInput InputOfFloors();
  /// The tree that verdicts and checks apply to now. Empty at a step that has no code.
  std::string Subject();

  void Store(const NodeEvent& event) { home_.Store(event); }
  /// Stores the event, and reports it to the user.
  void Record(const NodeEvent& event);

  /// Sets when to retry a pending check that needs no person.
  void LookAgainAt(EpochSeconds time) { not_before_ = time; }
  /// Makes the node hold its lane at `step` too, for the rest of this session.
  void HoldLaneAt(std::string step) { also_in_lane_ = std::move(step); }
  /// Sets the object through which the merge queue's leader may land this node's work.
  void SetQueuedWork(QueuedWork& queued) { queued_ = &queued; }
  /// Ends a turn when the node leaves `stage` of its route. Empty removes the limit.
  void KeepToStage(std::string stage) { only_stage_ = std::move(stage); }
  /// No agent starts once the node's own cost has reached this.
  void SetBudget(std::optional<double> usd) { budget_usd_ = usd; }
  /// When the role's next dispatch may start. 0 if it may now.
  EpochSeconds PauseBefore(const std::string& role) {
    return retries_.PauseBefore(ProfileOf(role));
  }

  Session& session() const { return session_; }
  const git::Repository& repository() const { return session_.repository(); }
  Context& context() { return context_; }
  Reporter& reporter() { return reporter_; }
  const NodeSpec& spec() const { return spec_; }
  const fs::path& directory() const { return spec_.lineage.front(); }
  const std::string& BaseBranch() const { return spec_.base_branch; }
  const engine::Route& route() const { return route_; }
  const Progress& progress() const { return home_.progress(); }
  const engine::Position& position() const { return progress().position; }
  /// The current step, or an empty one if the route has no step of that name.
  const engine::Step& step() const;
  /// The settings by which the work is checked: the frozen ones, if there are any.
  Settings settings() const;
  /// The settings as they are now, whatever was frozen.
  Settings CurrentSettings() const;
  /// The notes on the work above the node, which its agents are shown too.
  Strings NotesFromAbove() const;
  fs::path RunDir(int number, const std::string& role) const;
  /// The final message of an agent run. Empty when its receipt is gone.
  std::string MessageOf(int number, const std::string& role) const;

  Placement placement() { return home_.placement(); }
  /// Opens the worktree, creating it if it is missing. It may still need SetUp.
  Workspace& workspace();
  /// Runs setup_cmd if the worktree needs it. A node does that itself before its agents and
  /// actions; any other code that runs the user's hooks calls this first.
  void SetUp();
  /// SetUp, in parallel with the base's test run. After a failure, setup runs again alone.
  void SetUpBesideBase();
  void CloseWorkspace() { workspace_.reset(); }
  /// Saves the work, and removes the worktree and the local branch.
  void Vacate();

 private:
  // Turns, in node.cpp.
  engine::Effect Drive(const std::string& lane);
  /// Performs one effect. Returns the effect that ends the turn, or nothing to go on.
  std::optional<engine::Effect> Advance(const std::string& lane, bool is_first);
  engine::Facts Observe();
  /// Returns false when the node can only wait.
  bool Perform(const engine::Effect& effect);
  void Act(const std::string& action);
  std::string LaneNeeded() const;
  void ShowWait(const engine::Effect& last);
  void Rest();
  JobContext job_context();
  bool IsStoppable() const {
    return !position().parked && !position().finished && !step().is_final;
  }

  // Agents, in node_dispatch.cpp.
  std::string ProfileOf(const std::string& role);
  void Dispatch(Strings roles);
  void Conclude(int number, const Receipt& receipt);

  // Floors, in node_proof.cpp.
  proof::FloorInput InputOn(const git::Tip& base, const std::string& head, const std::string& tree);
  engine::Proof CheckWith(const std::string& floor, const proof::FloorInput& input);
  engine::Proof Stamped(engine::Proof proof, const std::string& floor);
  /// Runs the suite on the base before the first edit, and parks the node if that cannot start.
  bool MayStart(const Strings& roles);
  /// Records the test suite's build outputs, so that they do not count as an agent's changes.
  void MarkProductsOfSuite(const proof::FloorInput& work);
  /// Starts the clean run beside the reviewers, if the tests have passed only provisionally.
  void StartCleanRun();
  /// The recorded base, or a later commit of it that an agent has merged in.
  git::Tip NewestBase();
  bool RunsSuite() const;

  // The worktree, in node_setup.cpp.
  /// Runs `work` so that `bottega stop` can interrupt it, even outside a turn.
  void WhileStoppable(const std::function<void()>& work);
  /// Starts the suite on the base, unless suites may not overlap.
  void StartBaseAhead();
  void AwaitBaseAhead();
  /// Runs setup now, or returns a setup that will run in parallel with an agent of that duty.
  std::unique_ptr<WorktreeSetup> SetUpFor(Duty duty);

  Session& session_;
  NodeSpec spec_;
  NodeHome& home_;
  Requirements& requirements_;
  LabelledReporter reporter_;
  Context context_;
  Retries retries_{session_, reporter_};
  Narrator narrator_{reporter_, spec_.tell_of_runs};

  engine::Route route_;
  Vocabulary vocabulary_;
  std::map<std::string, Floor> floors_;
  std::map<std::string, std::function<engine::Proof()>> conditions_;
  std::map<std::string, std::function<ActionResult()>> actions_;
  QueuedWork* queued_ = nullptr;
  std::string also_in_lane_;
  std::string only_stage_;
  std::optional<double> budget_usd_;

  std::optional<Workspace> workspace_;
  std::map<Strings, std::string> newest_bases_;  ///< Keyed by head and recorded base.
  EpochSeconds not_before_ = 0;
  bool has_dispatched_ = false;         ///< In this turn.
  std::shared_ptr<ActiveWork> active_;  ///< Set from the node's first turn until Rest().
  std::optional<proof::Background> clean_run_;
  proof::MeasuringAhead measuring_;
  std::optional<proof::Background> base_ahead_;
};

/// Refuses a node that another bottega holds. `name` is like "task x"; `show` is a hint's command.
NodeLock LockNode(const fs::path& file, const std::string& name, const std::string& show,
                  Reporter& reporter);

/// Turns an agent's result into "needs-work", so that the agent tries again and is told `reason`.
void SendBack(engine::WorkFinished& finished, const std::string& reason);

}  // namespace bottega
