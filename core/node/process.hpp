// What a process (a task, story or campaign) gives each of its nodes.
#pragma once

#include "core/node/briefing.hpp"
#include "core/node/progress.hpp"
#include "core/node/steering.hpp"
#include "core/proof/proof.hpp"

namespace bottega {

struct NodeSpec {
  std::string name;                ///< The name that `stop` and `log` accept.
  std::string label;               ///< Starts each of the node's messages, unless it is empty.
  Lineage lineage;                 ///< The first directory is for the node's receipts and logs.
  std::string base_branch;         ///< The branch that the work is for, which is also its lane.
  std::string folder;              ///< The folder whose settings apply.
  const NodeLock* lock = nullptr;  ///< The node's agents hold on to this lock.
  /// The roles whose words may go in the pull request. The first that has run is its author.
  Strings authors;
  /// Whether a reviewer that gives no signal is reported to later agents as having objected.
  bool silence_objects = true;
  std::function<void(const NodeEvent&)> tell_of_runs;  ///< See Narrator.
};

/// Where a node's events and its worktree are kept.
class NodeHome {
 public:
  virtual ~NodeHome() = default;

  virtual const Progress& progress() const = 0;
  /// Makes the event durable, and applies it to progress().
  virtual void Store(const NodeEvent& event) = 0;
  virtual Placement placement() = 0;
  /// Called before a check reads the worktree, for a node whose worktree follows a branch.
  virtual void UpdateWorktree() {}
  /// The notes recorded on the node's ancestors, such as its story, oldest first.
  virtual Strings RecordedNotesAbove() const { return {}; }
  /// Whether the work is on its target already, so that a note comes too late.
  virtual bool HasLanded() { return false; }
};

/// What a process asks of a node's agents and of its work.
class Requirements {
 public:
  virtual ~Requirements() = default;

  /// The node fills in the role and its signals afterwards.
  virtual Briefing Brief(const std::string& role) = 0;
  /// Takes in an agent's output, and may change the outcome in `finished`. Also called for a failed
  /// run, and may be called twice after a crash.
  virtual void TakeProduct(const Receipt& receipt, const fs::path& run_dir,
                           engine::WorkFinished& finished) = 0;
  /// Adds what only the process knows, such as the request and the plan.
  virtual void CompleteInput(proof::FloorInput& /*input*/) {}

  // A process that freezes or overrides these returns its own. Otherwise the session's are used.
  virtual std::optional<std::string> ProfileOf(const std::string& /*role*/) { return {}; }
  virtual std::optional<Settings> FrozenSettings() const { return {}; }
  virtual std::optional<Settings> OwnSettings() const { return {}; }
};

}  // namespace bottega
