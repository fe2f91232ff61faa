#include "core/task/from_forge.hpp"

#include <fmt/core.h>

#include "core/git/base.hpp"
#include "core/git/remote.hpp"
#include "core/landing/commit.hpp"
#include "core/landing/forge.hpp"
#include "core/landing/tracker.hpp"
#include "core/task/approval.hpp"
#include "core/task/pull_request.hpp"
#include "core/task/turns.hpp"

namespace bottega::task {
namespace {

sdk::Pull OpenPullOf(Session& session, const Forge& forge) {
  const auto pull = forge.FindPull(session.state().task.branch);
  if (!pull)
    throw Refused(fmt::format("task {} has no open pull request", session.id()),
                  session.Command("pr"));
  if (pull->state == sdk::PullState::kOpen) return *pull;
  throw Refused(pull->url + " is merged already",
                "start a new task for more work: bottega go '<request>'");
}

/// A forge's "update branch" button merges the base in, and that is not this task's change.
std::string BaseCommitOf(Session& session, const std::string& pushed) {
  const State& state = session.state();
  const git::Git& git = session.repository().git();
  git::FetchBranch(session.repository(), git::BaseRemote(git), state.task.base);
  return git::NewestBaseIn(git, pushed, state.task.base, state.base_commit);
}

void TakeInCommits(Session& session) {
  const State& state = session.state();
  Workspace& workspace = session.workspace();
  const git::Git& git = workspace.git();
  const std::string remote = git::PushRemote(git);
  const git::Fetched fetched = git::FetchBranch(session.repository(), remote, state.task.branch);
  if (!fetched.commit && fetched.problem.empty()) {
    throw Refused(fmt::format("{} has no branch {}", remote, state.task.branch),
                  session.Command("pr"));
  }
  if (!fetched.commit) {
    throw Failed(
        fmt::format("cannot fetch {} from {}: {}", state.task.branch, remote, fetched.problem),
        "run the command again when it is back");
  }
  const std::string& pushed = *fetched.commit;
  const std::string base_commit = BaseCommitOf(session, pushed);
  const bool is_under_way = git.FindCommit("MERGE_HEAD") == pushed;
  const bool is_merged = git.IsAncestor(pushed, "HEAD");
  if (is_merged && base_commit == state.base_commit) return;
  if (!is_merged && !is_under_way) {
    session.reporter().Progress(
        fmt::format("taking in {} commit(s) that others pushed", git.CountAhead(pushed, "HEAD")));
    CommitTask(session);
    MergeInto(workspace, pushed, fmt::format("Merge {}/{}", remote, state.task.branch));
  }
  workspace.Keep("sync/" + git::Abbreviated(pushed));
  session.store().Record(Synced{base_commit, workspace.Current().tree, ConflictsIn(workspace)});
}

void RecordFeedback(Session& session, const Feedback& feedback, const sdk::Pull& pull,
                    bool with_note) {
  if (feedback.marks.empty()) return;
  const State& state = session.state();
  const std::string open = fmt::format("{} open item(s) on {}", feedback.marks.size(), pull.url);
  // A thread stays open until a person resolves it, which is no reason to pay for it twice.
  const bool is_old = std::ranges::all_of(feedback.marks, [&](const std::string& mark) {
    return Has(state.feedback.marks, mark) || Has(state.answered_marks, mark);
  });
  if (is_old && !with_note) {
    session.reporter().Progress(open + ", all taken in before; --note asks for another round");
    return;
  }
  session.reporter().Progress(open);
  session.store().Record(FeedbackTaken{session.site().masker.Mask(feedback.text), feedback.marks});
}

}  // namespace

void TakeIssue(Context& context, const git::Repository& repository, const std::string& issue,
               NewTask& wanted) {
  const Settings settings = LoadSettings(repository.checkout());
  const Tracker tracker = Tracker::Choose(context, repository, settings);
  const sdk::Issue found = tracker.FindIssue(issue);
  const std::string own = Printable(Normalized(wanted.request));
  wanted.request =
      tracker.RequestIn(found, context.reporter) + (Trim(own).empty() ? "" : "\n\n" + own);
  if (wanted.title.empty()) wanted.title = found.title;
  wanted.issue = tracker.ReferenceTo(found);
}

bool TakeInPullRequest(Session& session, bool with_note,
                       const SettingsConsent& takes_new_settings) {
  Recover(session);
  session.RequirePhase("resume --from-pr", {Phase::kDone, Phase::kStopped});
  RequirePlanIntact(session);
  const git::Repository& repository = session.repository();
  const Forge forge =
      Forge::Choose(session.context(), repository, LoadSettings(repository.checkout()));
  const sdk::Pull pull = OpenPullOf(session, forge);
  SettleSettings(session, takes_new_settings);
  const Feedback feedback = FeedbackIn(forge.DiscussionOf(pull), session.state().answered_marks);
  TakeInCommits(session);
  WarnOfStrangers(session.reporter(), feedback.ignored);
  RecordFeedback(session, feedback, pull, with_note);
  return with_note || session.state().position.finished != session.workspace().Current().tree;
}

}  // namespace bottega::task
