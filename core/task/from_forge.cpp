#include "core/task/from_forge.hpp"

#include <set>

#include <fmt/core.h>

#include "core/dispatch/opening.hpp"
#include "core/forge/forge.hpp"
#include "core/forge/tracker.hpp"
#include "core/git/base.hpp"
#include "core/git/remote.hpp"
#include "core/landing/commit.hpp"
#include "core/landing/taking_feedback.hpp"
#include "core/system/amounts.hpp"
#include "core/task/approval.hpp"
#include "core/task/catalog.hpp"
#include "core/task/pull_request.hpp"
#include "core/task/sync.hpp"

namespace bottega::task {
namespace {

sdk::Pull OpenPullOf(Task& task, const Forge& forge) {
  const auto pull = forge.FindPull(task.state().created.branch);
  if (!pull)
    throw Refused(fmt::format("task {} has no open pull request", task.id()), task.Command("pr"));
  if (pull->state == sdk::PullState::kOpen) return *pull;
  throw Refused(pull->url + " is merged already",
                "start a new task for more work: bottega go '<request>'");
}

/// A forge's "update branch" button merges the base in, and that is not this task's change.
std::string BaseCommitOf(Task& task, const std::string& pushed) {
  const State& state = task.state();
  const git::Git& git = task.repository().git();
  git::FetchBranch(task.repository(), git::BaseRemote(git), state.created.base);
  return git::NewestBaseIn(git, pushed, state.created.base, state.base_commit);
}

void TakeInCommits(Task& task) {
  const State& state = task.state();
  Workspace& workspace = task.workspace();
  const git::Git& git = workspace.git();
  const std::string remote = git::PushRemote(git);
  const auto tip = git::TipOnRemote(task.repository(), remote, state.created.branch);
  if (!tip)
    throw Refused(fmt::format("{} has no branch {}", remote, state.created.branch),
                  task.Command("pr"));
  const std::string& pushed = *tip;
  const std::string base_commit = BaseCommitOf(task, pushed);
  Rewrites rewrites = LookAtRemote(task);
  const bool has_changed = FollowRewrites(task, rewrites);
  const bool is_merged = git.IsAncestor(pushed, "HEAD");
  if (!rewrites.CommitsToMerge() && (has_changed || !is_merged)) return;
  const bool is_under_way = git.FindCommit("MERGE_HEAD") == pushed;
  if (is_merged && base_commit == state.base_commit) return;
  if (!is_merged && !is_under_way) {
    task.reporter().Progress(fmt::format("taking in {} that others pushed",
                                         Counted(git.CountAhead(pushed, "HEAD"), "commit")));
    CommitTask(task);
    MergeInto(workspace, pushed, fmt::format("Merge {}/{}", remote, state.created.branch));
  }
  RecordMerge(task.node(), pushed, base_commit);
}

void RecordFeedback(Task& task, const Feedback& feedback, const sdk::Pull& pull, bool with_note) {
  if (feedback.marks.empty()) return;
  const State& state = task.state();
  const std::string open =
      fmt::format("{} on {}", Counted(feedback.marks.size(), "open item"), pull.url);
  // A thread stays open until a person resolves it, which is no reason to pay for it twice.
  const bool is_old = std::ranges::all_of(feedback.marks, [&](const std::string& mark) {
    return Has(state.feedback.marks, mark) || Has(state.answered_marks, mark);
  });
  if (is_old && !with_note) {
    task.reporter().Progress(open + ", all taken in before; --note asks for another round");
    return;
  }
  task.reporter().Progress(open);
  task.folder().Record(TakeFeedback(task.node(), feedback));
}

void FillFromIssue(const Tracker& tracker, const sdk::Issue& found, NewTask& wanted,
                   Reporter& reporter) {
  const std::string own = Printable(Normalized(wanted.request));
  wanted.request = tracker.RequestIn(found, reporter) + (Trim(own).empty() ? "" : "\n\n" + own);
  if (wanted.title.empty()) wanted.title = found.title;
  wanted.issue = tracker.ReferenceTo(found);
}

}  // namespace

void TakeIssue(Context& context, const git::Repository& repository, const std::string& issue,
               NewTask& wanted) {
  const Settings settings = SettingsOf(repository);
  const Tracker tracker = Tracker::Choose(context, repository, settings);
  const sdk::Issue found = tracker.FindIssue(issue);
  FillFromIssue(tracker, found, wanted, context.reporter);
}

std::vector<NewTask> TasksForLabel(Session& session, const std::string& label,
                                   const NewTask& common) {
  Context& context = session.context();
  std::set<std::string> taken;
  for (const fs::path& directory : Catalog(context, session.repository()).Directories())
    taken.insert(Folder(context, directory).state().created.issue);
  const Tracker tracker = Tracker::Choose(context, session.repository(), session.settings());
  std::vector<NewTask> tasks;
  for (const sdk::Issue& issue : tracker.List({label})) {
    if (issue.closed || taken.contains(tracker.ReferenceTo(issue))) continue;
    FillFromIssue(tracker, issue, tasks.emplace_back(common), context.reporter);
  }
  return tasks;
}

bool TakeInPullRequest(Task& task, bool with_note) {
  task.Settle();
  task.RequirePhase("resume --from-pr", {Phase::kDone, Phase::kStopped});
  RequirePlanIntact(task);
  const git::Repository& repository = task.repository();
  const Forge forge =
      Forge::Choose(task.node().context(), repository, task.node().CurrentSettings());
  const sdk::Pull pull = OpenPullOf(task, forge);
  SettleSettings(task);
  const Feedback feedback = FeedbackIn(forge.DiscussionOf(pull), task.state().answered_marks);
  TakeInCommits(task);
  WarnOfStrangers(task.reporter(), feedback.ignored);
  RecordFeedback(task, feedback, pull, with_note);
  return with_note || task.state().position.finished != task.workspace().Current().tree;
}

}  // namespace bottega::task
