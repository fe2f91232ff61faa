#include "core/dispatch/setup_cmd.hpp"

#include <set>

#include <fmt/core.h>

#include "core/dispatch/product_removal.hpp"
#include "core/git/worktree.hpp"
#include "core/system/log.hpp"

namespace bottega {
namespace {

constexpr const char* kSetupLock = "setup.lock";

}  // namespace

WorktreeSetup::WorktreeSetup(JobContext job, Workspace& workspace, const Settings& settings,
                             const Placement& placement)
    : job_(std::move(job)),
      workspace_(workspace),
      command_(SetupCommand(settings, placement.setup_log())),
      node_dir_(placement.node_dir),
      included_(workspace.included()) {
  if (placement.holds_foreign_code) command_.confined = true;
}

WorktreeSetup::~WorktreeSetup() { workspace_.ShareNextView(std::nullopt); }

void WorktreeSetup::Run() {
  if (command_.line.empty()) {
    git::CopyIncludedFiles(job_.repository, workspace_.included(), workspace_.path());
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
              job_.context.reporter.Warning(error.what());
            } catch (const Cancelled&) {
              LogDebug("setup_cmd was interrupted");
            }
            background_.reset();
          },
      .conclude = [this, is_usual = std::move(is_usual_edit)] { EndBesideAgent(is_usual); }});
}

void WorktreeSetup::Prepare() {
  PutBackWhatWasSetAside(workspace_);  // An earlier run may have ended with an exception.
  git::CopyIncludedFiles(job_.repository, workspace_.included(), workspace_.path());
  tree_ = workspace_.Current().tree;
  workspace_.Keep("runs/before-setup-" + git::Abbreviated(tree_));
  others_places_ = UntrackedPlaces(workspace_.git());
  // A path that holds work keeps its old stamp. The others are stamped when the command ends.
  Stamps with_work;
  for (const std::string& place : PlacesOfSetupWithWork(workspace_, others_places_))
    with_work[place] = workspace_.made_by_setup().at(place);
  std::erase_if(others_places_, [&](const std::string& place) {
    return workspace_.made_by_setup().contains(place) && !with_work.contains(place);
  });
  workspace_.SetMadeBySetup(std::move(with_work));
  products_.clear();
  ending_ = {.cause = EndCause::kInterrupted};
  job_.context.reporter.Progress("setting up the worktree: " + command_.line);
}

void WorktreeSetup::Launch() {
  const auto shown = NodeLock::Acquire(node_dir_ / kSetupLock, job_.context.reporter);
  ending_ = LaunchShell(job_, workspace_.git(), command_);
  products_ = StampsOfProducts();
}

Stamps WorktreeSetup::StampsOfProducts() const {
  const std::set<std::string> others(others_places_.begin(), others_places_.end());
  Stamps stamps;
  for (const std::string& place : UntrackedPlaces(workspace_.git())) {
    if (!others.contains(place) && !HoldsAny(place, included_))
      stamps[place] = StampOf(workspace_.path(), place);
  }
  return stamps;
}

Strings WorktreeSetup::RunAlone() {
  Prepare();
  workspace_.BeginVisit();
  workspace_.OpenView(job_.base, false);
  // After a failure, a folder stays in place: someone may have edited it to make the command work.
  Strings with_work;
  for (const auto& [place, stamp] : workspace_.made_by_setup()) {
    if (workspace_.is_setup_removed() || !place.ends_with('/')) with_work.push_back(place);
  }
  SetAside(workspace_, with_work);
  Launch();
  PutBackWhatWasSetAside(workspace_);
  for (const std::string& remark : workspace_.CloseView())
    job_.context.reporter.Warning(fmt::format("`{}` {}", command_.line, remark));
  TakeStock();
  Strings edits = Edits();
  UndoEdits();
  workspace_.SetNeedsSetup(!has_succeeded());
  return edits;
}

void WorktreeSetup::TakeStock() {
  workspace_.Refresh();
  Stamps made = workspace_.made_by_setup();
  made.merge(products_);
  workspace_.SetMadeBySetup(std::move(made));
}

Strings WorktreeSetup::Edits() {
  return git::ChangedPaths(workspace_.git(), tree_, workspace_.Current().tree);
}

void WorktreeSetup::UndoEdits() {
  const Strings edits = Edits();
  if (edits.empty()) return;
  const std::string ref = workspace_.KeepWork("saved/" + command_.log.stem().string());
  workspace_.Restore(tree_);
  job_.context.reporter.Warning(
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
    RemoveProductsOfSetup(workspace_);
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
  job_.context.reporter.Warning(FailureText() + "; it runs again, alone, before an agent needs it");
}

bool IsSettingUp(const fs::path& node_dir) { return NodeLock::IsHeld(node_dir / kSetupLock); }

}  // namespace bottega
