// Runs setup_cmd in a node's own worktree.
#pragma once

#include "core/dispatch/products.hpp"
#include "core/dispatch/provision.hpp"
#include "core/system/background_work.hpp"

namespace bottega {

/// Sets up a worktree that needs it, and keeps a record of what the command makes there. What the
/// command does to the work is saved and then undone.
class WorktreeSetup {
 public:
  WorktreeSetup(JobContext job, Workspace& workspace, const Settings& settings,
                const Placement& placement);
  WorktreeSetup(const WorktreeSetup&) = delete;
  WorktreeSetup& operator=(const WorktreeSetup&) = delete;
  ~WorktreeSetup();

  /// Throws if the command fails.
  void Run();
  /// Like Run, for when parallel jobs may interfere: a failure only leaves the worktree needing
  /// setup.
  void Attempt();

  /// Whether setup may rewrite a tracked file, as a package manager does its lock file.
  using IsUsualEdit = std::function<bool(const std::string&)>;
  /// Attempts setup in parallel with the workspace's next agent, which must neither edit nor run
  /// commands. That agent run ends only when setup has ended too.
  void AttemptBesideNextAgent(IsUsualEdit is_usual_edit);

 private:
  void Prepare();
  /// May run on another thread, so it must not change the Workspace object.
  void Launch();
  Stamps StampsOfProducts() const;
  /// Returns the files of the work that the command changed.
  Strings RunAlone();
  /// Call these two after the command's view of git is closed.
  void TakeStock();
  void UndoEdits();
  Strings Edits();
  void EndBesideAgent(const IsUsualEdit& is_usual_edit);
  bool has_succeeded() const;
  std::string FailureText() const;
  void WarnOfFailure() const;

  JobContext job_;
  Workspace& workspace_;
  ShellCommand command_;
  fs::path node_dir_;
  Strings included_;       ///< A copy, for the other thread.
  std::string tree_;       ///< The work, before the command.
  Strings others_places_;  ///< The untracked paths that the command did not make.
  Stamps products_;        ///< The command's outputs, as they were when it ended.
  Ending ending_;
  std::optional<BackgroundWork> background_;
};

/// Whether setup_cmd is running for the node whose directory this is.
bool IsSettingUp(const fs::path& node_dir);

}  // namespace bottega
