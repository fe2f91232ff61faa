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
  WorktreeSetup(JobSite site, Workspace& workspace, const Settings& settings,
                const Placement& placement);
  WorktreeSetup(const WorktreeSetup&) = delete;
  WorktreeSetup& operator=(const WorktreeSetup&) = delete;
  ~WorktreeSetup();

  /// Throws if the command fails.
  void Run();
  /// For a run beside others, which may get in its way. After a failure the worktree still needs
  /// setup.
  void Attempt();

  /// Says of a tracked file that setup may rewrite it, as a package manager does its lock file.
  using IsUsualEdit = std::function<bool(const std::string&)>;
  /// Attempts it beside the workspace's next agent, which must neither edit nor run commands. That
  /// dispatch ends only when both have.
  void AttemptBesideNextAgent(IsUsualEdit is_usual_edit);

 private:
  void Prepare();
  /// It may run on another thread, so it changes nothing of the Workspace object.
  void Launch();
  Stamps StampsOfProducts() const;
  /// Gives the files of the work that the command changed.
  Strings RunAlone();
  /// These two follow the end of the command's view of git.
  void TakeStock();
  void UndoEdits();
  Strings Edits();
  void EndBesideAgent(const IsUsualEdit& is_usual_edit);
  bool has_succeeded() const;
  std::string FailureText() const;
  void WarnOfFailure() const;

  JobSite site_;
  Workspace& workspace_;
  ShellCommand command_;
  fs::path node_dir_;
  Strings included_;       ///< A copy, for the other thread.
  std::string tree_;       ///< The work, before the command.
  Strings others_places_;  ///< The untracked places that are not the command's own.
  Stamps products_;        ///< As they were when the command ended.
  Ending ending_;
  std::optional<BackgroundWork> background_;
};

/// Whether setup_cmd is running for the node whose directory this is.
bool IsSettingUp(const fs::path& node_dir);

}  // namespace bottega
