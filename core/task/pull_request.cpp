#include "core/task/pull_request.hpp"

#include <fmt/core.h>

#include "core/floors/change.hpp"
#include "core/git/remote.hpp"
#include "core/landing/commit.hpp"
#include "core/landing/forge.hpp"
#include "core/task/approval.hpp"
#include "core/task/pull_body.hpp"
#include "core/task/turns.hpp"

namespace bottega::task {
namespace {

std::string FetchBase(Session& session) {
  const std::string& base = session.state().task.base;
  const std::string remote = git::BaseRemote(session.repository().git());
  const git::Fetched fetched = git::FetchBranch(session.repository(), remote, base);
  if (fetched.commit) return *fetched.commit;
  if (!fetched.problem.empty()) {
    throw Failed(fmt::format("cannot reach {}: {}", remote, fetched.problem),
                 "when it is back: " + session.Command("pr"));
  }
  throw Refused(fmt::format("{} has no branch {} to open a pull request against", remote, base),
                ShellLine({"git", "push", remote, base}));
}

void CompareWithBase(Session& session, const std::string& base_tip) {
  const git::Git& git = session.workspace().git();
  const std::string& base = session.state().task.base;
  if (git.CountAhead("HEAD", base_tip) == 0) {
    throw Refused(fmt::format("the branch has no commit ahead of {}", base),
                  session.Command("resume") + " --note '...'");
  }
  if (const int behind = git.CountAhead(base_tip, "HEAD"); behind > 0) {
    session.reporter().Warning(
        fmt::format("the branch is {} commit(s) behind {}; to merge them in: {}", behind, base,
                    session.Command("sync")));
  }
}

void WarnOfWhatIsMissing(Session& session, const std::string& tree) {
  Workspace& workspace = session.workspace();
  if (!workspace.leftovers().empty()) {
    session.reporter().Warning("left out, since a reviewer or a command made them: " +
                               Summarize(workspace.leftovers()));
  }
  if (!workspace.nested().empty()) {
    session.reporter().Warning("work inside these repositories is not pushed: " +
                               Summarize(workspace.nested()));
  }
  if (const std::string difference = ChangedSettings(session); !difference.empty()) {
    session.reporter().Warning(
        fmt::format("the work was proved by earlier settings; to prove it by these: {} "
                    "--new-settings\n{}",
                    session.Command("resume"), difference));
  }
  if (!WasReviewed(session.state(), tree)) {
    session.reporter().Warning("the commit's tree is not one that was reviewed; the body says so");
  }
}

PullReport AlreadyMerged(Session& session, const sdk::Pull& pull) {
  const auto& known = session.state().pull;
  if (known && known->tree != session.workspace().Current().tree) {
    session.reporter().Warning(
        "the pull request is merged, so the later work was not pushed; see: " +
        session.Command("diff"));
  }
  return {.pull = pull, .existed = true};
}

void RequireResolved(Session& session) {
  const State& state = session.state();
  Workspace& workspace = session.workspace();
  const std::string next =
      session.Command(state.phase() == Phase::kDone ? "resume" : NextVerb(state.phase()));
  const engine::FloorChecked checked = floors::CheckConflicts(workspace, state.base_commit);
  if (checked.answer != engine::Answer::kPass) throw Refused(checked.detail, next);

  // A binary or deleted file conflicts without markers, so someone must at least have looked.
  const Run* author = state.LastRunOf(role::kImplementer);
  if (author != nullptr && author->seq > state.run_before_merge) return;
  const Strings unmerged = ConflictsIn(workspace);
  if (unmerged.empty() || workspace.Current().tree != state.tree) return;
  throw Refused("nobody has resolved the conflicts in " + Summarize(unmerged), next);
}

}  // namespace

void CommitTask(Session& session) {
  const State& state = session.state();
  Workspace& workspace = session.workspace();
  RequireOnBranch(workspace, state.task.branch);
  if (!state.conflicts.empty() || IsMerging(workspace)) RequireResolved(session);
  // The subject proves nothing, so one that a hook refused can be mended without a new approval.
  const Settings settings = LoadSettings(session.repository().checkout());
  CommitWork(session.repository(), workspace,
             fmt::format("{}\n\nbottega task {}\n",
                         CommitSubject(settings, state.task.title, state.task.id), state.task.id));
}

PullReport OpenPullRequest(Session& session, bool draft) {
  Recover(session);
  session.RequirePhase("pr", {Phase::kDone, Phase::kStopped});
  const Created& task = session.state().task;
  const git::Repository& repository = session.repository();
  const Document document = session.store().ReadDocument();
  const Forge forge =
      Forge::Choose(session.context(), repository, LoadSettings(repository.checkout()));
  const std::optional<sdk::Pull> existing = forge.FindPull(task.branch);
  if (existing && existing->state == sdk::PullState::kMerged)
    return AlreadyMerged(session, *existing);

  const std::string base_tip = FetchBase(session);
  CommitTask(session);
  CompareWithBase(session, base_tip);
  const git::Git& git = session.workspace().git();
  const std::string commit = git.Run({"rev-parse", "HEAD"});
  const std::string tree = git.TreeOf(commit);
  WarnOfWhatIsMissing(session, tree);
  Strings uncommitted = session.workspace().nested();
  std::ranges::copy(session.workspace().leftovers(), std::back_inserter(uncommitted));
  const std::string body =
      session.site().masker.Mask(PullBody(session.state(), document, tree, uncommitted));
  WriteFile(session.store().directory() / "pr-body.md", body);

  git::PushBranch(repository, git, task.branch,
                  existing ? session.Command("resume") + " --from-pr" : "");
  const sdk::Pull pull = forge.Propose({task.branch, task.base, task.title, body, draft}, existing);
  const auto& known = session.state().pull;
  // A round may answer feedback and change nothing.
  const bool has_answers = !session.state().feedback.text.empty() && !session.state().stop();
  if (!known || known->number != pull.number || known->commit != commit || has_answers) {
    session.store().Record(
        Proposed{pull.number, pull.url, commit, tree, IsoTime(session.context().clock.Now())});
  }
  return {.pull = pull, .existed = existing.has_value()};
}

}  // namespace bottega::task
