#include "core/dispatch/setup_cmd.hpp"

#include <set>

#include <fmt/core.h>

#include "core/dispatch/freeing.hpp"
#include "core/dispatch/ignored_files.hpp"
#include "core/git/worktree.hpp"

namespace bottega {
namespace {

constexpr const char* kSetupLock = "setup.lock";

}  // namespace

WorktreeSetup::WorktreeSetup(JobSite site, Workspace& workspace, const Settings& settings,
                             const Placement& placement)
    : site_(std::move(site)),
      workspace_(workspace),
      command_(SetupCommand(settings, placement.setup_log)),
      node_dir_(placement.node_dir) {
  if (placement.holds_foreign_code) command_.confined = true;
}

WorktreeSetup::~WorktreeSetup() { workspace_.ShareNextView(std::nullopt); }

void WorktreeSetup::Run() {
  if (command_.line.empty()) {
    git::CopyIncludedFiles(site_.repository, workspace_.included(), workspace_.path());
    return workspace_.SetNeedsSetup(false);
  }
  RunAlone();
  RequireOwnEnding(ending_);
  if (has_succeeded()) return;
  throw Error(
      ErrorKind::kStopped, FailureText() + "\n" + TailOfLog(command_.log),
      "correct setup_cmd in bottega.json; the next command that needs the worktree runs it again");
}

void WorktreeSetup::Attempt() {
  RunAlone();
  RequireOwnEnding(ending_);
  WarnOfFailure();
}

void WorktreeSetup::AttemptBesideNextAgent(IsUsualEdit is_usual_edit) {
  Prepare();
  workspace_.ShareNextView(ViewSharer{
      .start = [this] { background_.emplace([this] { Launch(); }); },
      .await =
          [this] {
            try {
              background_->Await();
            } catch (const Error& error) {
              // The agent's answer has been paid for, so its dispatch is concluded first.
              if (!Interrupted()) site_.context.reporter.Warning(error.what());
            }
            background_.reset();
          },
      .conclude = [this, is_usual = std::move(is_usual_edit)] { EndBesideAgent(is_usual); }});
}

void WorktreeSetup::Prepare() {
  git::CopyIncludedFiles(site_.repository, workspace_.included(), workspace_.path());
  tree_ = workspace_.Current().tree;
  workspace_.Keep("runs/before-setup-" + git::Abbreviated(tree_));
  places_before_ = UntrackedPlaces(workspace_.git());
  ending_ = {.cause = EndCause::kInterrupted};
  site_.context.reporter.Progress("setting up the worktree: " + command_.line);
}

void WorktreeSetup::Launch() {
  const auto shown = NodeLock::Acquire(node_dir_ / kSetupLock, site_.context.reporter);
  ending_ = LaunchShell(site_, workspace_.git(), command_);
}

Strings WorktreeSetup::RunAlone() {
  Prepare();
  workspace_.BeginVisit();
  workspace_.OpenView(site_.base, false);
  Launch();
  for (const std::string& remark : workspace_.CloseView())
    site_.context.reporter.Warning(fmt::format("`{}` {}", command_.line, remark));
  TakeStock();
  Strings edits = Edits();
  UndoEdits();
  workspace_.SetNeedsSetup(!has_succeeded());
  return edits;
}

void WorktreeSetup::TakeStock() {
  workspace_.Refresh();
  Strings made;
  std::ranges::set_difference(UntrackedPlaces(workspace_.git()), places_before_,
                              std::back_inserter(made));
  MarkMadeBySetup(workspace_, made);
}

Strings WorktreeSetup::Edits() {
  return git::ChangedPaths(workspace_.git(), tree_, workspace_.Current().tree);
}

void WorktreeSetup::UndoEdits() {
  const Strings edits = Edits();
  if (edits.empty()) return;
  const std::string ref = workspace_.KeepWork("saved/" + command_.log.stem().string());
  workspace_.Restore(tree_);
  site_.context.reporter.Warning(
      fmt::format("{} changed while `{}` ran; that was undone, and is kept as {}", Summarize(edits),
                  command_.line, ref));
}

// Only a run of the command alone shows whether an edit was its own or the agent's. An edit that
// was the agent's is put back, so that the dispatch's checks find it.
void WorktreeSetup::EndBesideAgent(const IsUsualEdit& is_usual_edit) {
  TakeStock();
  const std::string edited = workspace_.Current().tree;
  Strings doubtful = Edits();
  std::erase_if(doubtful, is_usual_edit);
  UndoEdits();
  workspace_.SetNeedsSetup(!has_succeeded());
  if (!doubtful.empty() && !Interrupted()) {
    GiveUpProducts(workspace_);
    const Strings own = RunAlone();
    const bool is_cut_short = ending_.cause == EndCause::kInterrupted;
    if (!is_cut_short && !std::ranges::includes(std::set(own.begin(), own.end()),
                                                std::set(doubtful.begin(), doubtful.end())))
      workspace_.Restore(edited);
  }
  WarnOfFailure();
}

bool WorktreeSetup::has_succeeded() const {
  return ending_.exit_code == 0 && ending_.cause == EndCause::kExited;
}

std::string WorktreeSetup::FailureText() const {
  const std::string how = ending_.cause == EndCause::kTimedOut
                              ? "ran past test_timeout"
                              : fmt::format("exited with {}", ending_.exit_code);
  return fmt::format("setup_cmd {}; its log is {}", how, command_.log.string());
}

void WorktreeSetup::WarnOfFailure() const {
  if (has_succeeded() || ending_.cause == EndCause::kInterrupted) return;
  site_.context.reporter.Warning(FailureText() +
                                 "; it runs again, alone, before an agent needs it");
}

bool IsSettingUp(const fs::path& node_dir) { return NodeLock::IsHeld(node_dir / kSetupLock); }

}  // namespace bottega
