// A task, a story's spec, a scenario, or a piece of a campaign: whatever moves along a route.
#pragma once

#include "core/dispatch/setup_cmd.hpp"
#include "core/engine/engine.hpp"
#include "core/node/briefing.hpp"
#include "core/node/notes.hpp"
#include "core/node/routes.hpp"
#include "core/node/scheduler.hpp"
#include "core/proof/suite/background.hpp"

namespace bottega {

/// The reason of a node that was parked by an error, not by a floor or an agent.
inline constexpr const char* kCannotGoOn = "cannot-go-on";

/// How an action ended. With no signal, the step goes on.
struct ActionResult {
  std::string signal;
  std::string reason;
};

/// Work as it would be on its target, for floors to look at in the place of the worktree.
struct Prospect {
  Layer base;
  Layer work;
};

/// Performs the engine's effects, in turns, and records the results. A process gives it a route,
/// a place for its events, the words for its agents, and any floors and actions of its own.
class Node {
 public:
  /// `directory` is for its receipts and logs. `label`, if any, starts each of its messages.
  Node(Run& run, std::string label, fs::path directory);
  virtual ~Node() = default;

  /// A floor of its own, which takes the place of any with that name. `labels` may have edges.
  void AddFloor(const std::string& name, std::function<engine::Proof()> check, Strings labels = {});
  void AddAction(const std::string& name, std::function<ActionResult()> act, Strings signals = {});
  /// Refuses a route that names what the node lacks, so its floors and actions come first.
  void Follow(engine::Route route);

  /// `lane` is the one that the scheduler gave it. Throws when interrupted.
  TurnEnd TakeTurn(const std::string& lane = {});
  /// Gives it turns until it rests.
  void RunAlone();
  /// Concludes the dispatches that a dead bottega left.
  void Recover();
  /// Records the notes that people have left since it last looked.
  void TakeNotes();
  /// Whether a person has stopped it, so that it is parked now.
  bool ParkIfStopped(Presence& presence);
  engine::Proof Check(const std::string& floor);
  engine::Proof CheckOn(const std::string& floor, const Prospect& prospect);
  /// Whether a person's stop or note has to be followed first.
  virtual bool IsWantedByPerson();
  /// Stores the event, and tells the person of it.
  void Record(const NodeEvent& event);
  /// For a pending floor that needs no person: when to look again.
  void LookAgainAt(EpochSeconds time) { not_before_ = time; }
  /// Has it need its lane at that step too, for the rest of this run.
  void HoldLaneAt(std::string step) { also_in_lane_ = std::move(step); }
  /// What stands for it while it waits for its lane.
  void SetRider(Rider& rider) { rider_ = &rider; }

  virtual const Progress& progress() const = 0;
  /// Makes the event durable, and applies it to progress().
  virtual void Store(const NodeEvent& event) = 0;
  /// The branch that its work is for, which is also its lane.
  virtual std::string BaseBranch() const = 0;
  virtual Placement placement() = 0;
  /// Saves the work, and gives up the worktree and the local branch.
  virtual void Vacate();
  /// What verdicts and proofs are about just now.
  virtual std::string Subject() { return workspace().Current().tree; }
  virtual proof::Trial trial();
  /// Those that prove its work.
  virtual Settings settings() const { return run_.settings(); }
  /// As they are now, whatever was frozen.
  virtual Settings CurrentSettings() const { return run_.settings(); }
  /// The folder whose settings apply.
  virtual std::string folder_of_settings() const { return run_.folder(); }
  /// What the person asked for.
  virtual std::string Request() { return {}; }
  /// The text whose list "Tests that change" accepts findings beforehand.
  virtual std::string ApprovedPlan() { return {}; }

  /// Brings policy() up to date, where a person can change that during a run.
  virtual void RefreshPolicy() {}

  virtual Lineage lineage() const { return {directory_}; }
  /// The notes on the work above it, which its agents are shown too.
  virtual Strings NotesFromAbove() const;
  /// The directory of the node whose pull request has the feedback that this one is working on.
  virtual std::optional<fs::path> FeedbackDirectory() const;
  /// As `stop` and `log` take it.
  virtual std::string name() const { return directory_.filename(); }
  /// The role whose words go in its pull request. Empty if none has.
  virtual std::string AuthorRole() const { return {}; }

  Run& run() const { return run_; }
  const git::Repository& repository() const { return run_.repository(); }
  Context& context() { return context_; }
  Reporter& reporter() { return reporter_; }
  Policy& policy() { return policy_; }
  const engine::Route& route() const { return route_; }
  const engine::Position& position() const { return progress().position; }
  const std::string& label() const { return reporter_.label(); }
  const fs::path& directory() const { return directory_; }
  fs::path RunDir(int number, const std::string& role) const;
  /// Empty when the receipt is gone.
  std::string MessageOf(int number, const std::string& role) const;

  /// Makes the worktree, or makes it again, if it is not there. It may still need setup.
  Workspace& workspace();
  /// Runs setup_cmd if the worktree needs it. A node does that itself before its agents and
  /// actions; any other code that runs the user's hooks calls this first.
  void SetUp();
  /// The same, while the suite runs on the base. After a failure it tries again, alone.
  void SetUpBesideBase();
  void CloseWorkspace() { workspace_.reset(); }

 protected:
  Vocabulary& vocabulary() { return vocabulary_; }
  bool is_checking_prospect() const { return prospect_ != nullptr; }

  /// What its agents hold on to.
  virtual const NodeLock& lock() const = 0;
  virtual std::string ProfileOf(const std::string& role) { return run_.config().ProfileFor(role); }
  /// The role and its signals are filled in afterwards.
  virtual Briefing Brief(const std::string& role) = 0;
  /// Takes in how a dispatch ended, and may change what that counts as. It may be asked twice,
  /// after a crash. By default it gives TakeProduct those that did not fail.
  virtual void TakeResult(const Receipt& receipt, engine::WorkFinished& finished);
  virtual void TakeProduct(const fs::path& /*run_dir*/, engine::WorkFinished& /*finished*/) {}
  virtual void Tell(const NodeEvent& event);
  virtual engine::Effect Decide(const engine::Facts& facts) {
    return engine::Next(route_, position(), facts);
  }
  /// 0 unless it has to wait.
  EpochSeconds PauseBefore(const engine::Dispatch& dispatch);
  /// Whether it may perform the effect in this turn.
  virtual bool Admits(const engine::Effect& /*effect*/) const { return true; }
  /// After a wait, in which a person may have changed its files.
  virtual void Wake() { CloseWorkspace(); }

 private:
  JobSite site();
  /// Outside a turn too, `stop` ends what `work` runs.
  void WhileStoppable(const std::function<void()>& work);
  /// Starts the suite on the base, unless suites may not overlap.
  void StartBaseAhead();
  void AwaitBaseAhead();
  bool RunsSuite() const;
  /// Sets up now, or gives the setup that will run beside an agent with that duty.
  std::unique_ptr<WorktreeSetup> SetUpFor(Duty duty);
  engine::Effect Drive(const std::string& lane);
  /// Performs one effect. Gives the one at which the turn ends, if it does.
  std::optional<engine::Effect> Advance(const std::string& lane, bool is_first);
  bool IsStoppable() const;

  engine::Facts Observe();
  /// False when the node can only wait.
  bool Perform(const engine::Effect& effect);
  /// Runs the suite on the base before the first edit, and parks the node if that cannot start.
  bool MayStart(const Strings& roles);
  /// Tells the worktree what the suite makes, so that an agent's own run of it leaves no work.
  void MarkProductsOfSuite(const proof::Trial& work);
  /// Starts the clean run beside the reviewers, if the tests have passed only provisionally.
  void StartCleanRun();
  /// With whatever of the base an agent has merged in.
  git::Tip NewestBase();
  void Act(const std::string& action);
  std::string LaneNeeded() const;
  void Dispatch(Strings roles);
  /// The first of the role's profiles that is not paused, or else the first to come back.
  std::string ProfileAtHand(const std::string& role);
  bool HasFallbackFor(const Receipt& receipt);
  /// Whether the dispatch that failed so is done again.
  bool ArrangeRepeat(const Receipt& receipt);
  void TellOfFindings(const NodeEvent& event);
  void ShowWait(const engine::Effect& last);
  void Conclude(int number, const Receipt& receipt);

  Run& run_;
  Policy policy_;
  LabelledReporter reporter_;
  Context context_;
  fs::path directory_;
  engine::Route route_;
  Vocabulary vocabulary_;
  std::map<std::string, std::function<engine::Proof()>> floors_;
  std::map<std::string, std::function<ActionResult()>> actions_;
  std::optional<Workspace> workspace_;
  const Prospect* prospect_ = nullptr;
  Rider* rider_ = nullptr;
  std::string also_in_lane_;
  std::map<Strings, std::string> newest_bases_;  ///< By the head and the recorded base.

  EpochSeconds not_before_ = 0;
  std::size_t mishaps_ = 0;
  Strings failed_profiles_;             ///< Since its last good dispatch.
  bool has_dispatched_ = false;         ///< In this turn.
  std::shared_ptr<Presence> presence_;  ///< From its first turn until it rests.
  EpochSeconds backs_off_until_ = 0;
  std::unique_ptr<LiveLine> wait_line_;
  std::optional<proof::Background> clean_run_;
  std::optional<proof::Background> base_ahead_;
};

/// Refuses a node that another bottega holds. `name` is as in "task x"; `show` says where it is.
NodeLock LockNode(const fs::path& file, const std::string& name, const std::string& show,
                  Reporter& reporter);

/// For a product that bottega cannot take: its agent has another attempt, and is told why.
void SendBack(engine::WorkFinished& finished, const std::string& reason);

}  // namespace bottega
