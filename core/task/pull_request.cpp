#include "core/task/pull_request.hpp"

#include <fmt/core.h>

#include "core/forge/forge.hpp"
#include "core/forge/pull_state.hpp"
#include "core/git/remote.hpp"
#include "core/landing/commit.hpp"
#include "core/proof/floors/change.hpp"
#include "core/system/amounts.hpp"
#include "core/task/commit_text.hpp"
#include "core/task/create.hpp"
#include "core/task/pull_body.hpp"
#include "core/task/sync.hpp"

namespace bottega::task {
namespace {

std::string FetchBase(Task& task) {
  const std::string& base = task.state().created.base;
  const std::string remote = git::BaseRemote(task.repository().git());
  const git::Fetched fetched = git::FetchBranch(task.repository(), remote, base);
  if (fetched.commit) return *fetched.commit;
  if (!fetched.problem.empty()) {
    throw Failed(fmt::format("cannot reach {}: {}", remote, fetched.problem),
                 "when it is back: " + task.Command("pr"));
  }
  throw Refused(fmt::format("{} has no branch {} to open a pull request against", remote, base),
                ShellLine({"git", "push", remote, base}));
}

void CompareWithBase(Task& task, const std::string& base_tip) {
  const git::Git& git = task.workspace().git();
  const std::string& base = task.state().created.base;
  if (git.CountAhead("HEAD", base_tip) == 0) {
    throw Refused(fmt::format("the branch has no commit ahead of {}", base),
                  task.Command("resume") + " --note '...'");
  }
  if (const int behind = git.CountAhead(base_tip, "HEAD"); behind > 0) {
    task.reporter().Warning(fmt::format("the branch is {} behind {}; to merge them in: {}",
                                        Counted(behind, "commit"), base, task.Command("sync")));
  }
}

void WarnOfWhatIsMissing(Task& task, const std::string& tree) {
  Workspace& workspace = task.workspace();
  if (!workspace.leftovers().empty()) {
    task.reporter().Warning("left out, since a reviewer or a command made them: " +
                            Summarize(workspace.leftovers()));
  }
  if (!workspace.nested().empty()) {
    task.reporter().Warning("work inside these repositories is not pushed: " +
                            Summarize(workspace.nested()));
  }
  const Frozen now = ProvingSettings(task.node().CurrentSettings());
  const std::string difference = DifferenceOf(ProvingSettings(task.node().settings()), now);
  if (!difference.empty()) {
    task.reporter().Warning(
        fmt::format("the work was proved by earlier settings; to prove it by these: {} "
                    "--new-settings\n{}",
                    task.Command("resume"), difference));
  }
  const Dispatched* review = task.state().LastRunOf(role::kReviewer);
  if (review == nullptr || review->tree != tree) {
    task.reporter().Warning("the commit's tree is not one that was reviewed; the body says so");
  }
}

PullReport AlreadyMerged(Task& task, const sdk::Pull& pull) {
  const auto& known = task.state().pull;
  if (known && known->tree != task.workspace().Current().tree) {
    task.reporter().Warning("the pull request is merged, so the later work was not pushed; see: " +
                            task.Command("diff"));
  }
  return {.pull = pull, .existed = true};
}

void RequireResolved(Task& task) {
  const State& state = task.state();
  Workspace& workspace = task.workspace();
  const std::string next =
      state.phase() == Phase::kDone ? task.Command("resume") : task.NextCommand();
  proof::FloorInput markers = task.node().InputOfFloors();
  markers.unseen_conflicts.clear();  // The person may have resolved them.
  const engine::Proof proof = proof::CheckConflicts(markers);
  if (!proof.passes()) throw Refused(proof.detail, next);

  // A binary or deleted file conflicts without markers, so someone must at least have looked.
  const Dispatched* author = state.LastRunOf(role::kImplementer);
  if (author != nullptr && author->seq > state.run_before_merge) return;
  // A move onto a rewritten base leaves its conflicts uncommitted, with no merge under way.
  const bool is_moved = !IsMerging(workspace) && workspace.Current().head == state.base_commit;
  const Strings unmerged = is_moved ? state.conflicts : ConflictsIn(workspace);
  if (unmerged.empty() || workspace.Current().tree != state.tree) return;
  throw Refused("nobody has resolved the conflicts in " + Summarize(unmerged), next);
}

/// Even stopped work may be pushed, but never junk or a secret. Returns the tree that was checked.
std::string RequireFitToPush(Task& task) {
  const engine::Proof contents = task.node().Check(proof::kContents);
  const auto is_its_own = [](const engine::Finding& one) { return one.floor == proof::kContents; };
  if (!contents.findings.empty() ||
      std::ranges::any_of(task.state().disclosure.findings, is_its_own))
    task.node().Store(contents);
  const std::string mend = "mend that in " + task.workspace().path().string();
  if (!contents.passes()) throw Refused(contents.detail, mend);
  for (const engine::Finding& finding : task.state().disclosure.findings) {
    if (!is_its_own(finding) || finding.is_accepted()) continue;
    throw Refused(
        fmt::format("{} is not pushed: {}", finding.name, finding.detail),
        fmt::format("{}, or: {}", mend, task.Command({Verb::kResume, AcceptArguments({finding})})));
  }
  return contents.subject;
}

void PushTask(Task& task, Rewrites& remote, bool has_pull) {
  const std::string& branch = task.state().created.branch;
  const git::Git& git = task.workspace().git();
  const std::string name = git::PushRemote(git);
  if (remote.PushBranch()) return git::SetUpstream(task.repository(), name, branch);
  const std::string pull =
      ShellLine({"git", "-C", git.directory(), "pull", "--no-rebase", "--no-edit", name, branch});
  throw Failed(fmt::format("the push was rejected: {} on {} has commits that the worktree lacks",
                           branch, name),
               "take them in, then run the command again: " +
                   (has_pull ? task.Command("resume") + " --from-pr" : pull));
}

}  // namespace

void CommitTask(Task& task) {
  const State& state = task.state();
  Workspace& workspace = task.workspace();
  RequireOnBranch(workspace, state.created.branch);
  // Hooks of this commit, or of a later merge or push, may need what setup makes.
  task.node().SetUp();
  if (!state.conflicts.empty() || IsMerging(workspace)) RequireResolved(task);
  // Current settings, so that a subject that a hook refused can be fixed without a new approval.
  const Settings settings = task.node().CurrentSettings();
  const CommitText text = CommitTextOf(state.created, task.folder().ReadDocument());
  CommitWork(
      task.repository(), workspace,
      task.session().masker().Mask(CommitMessageOf(CommitSubject(settings, text.subject, task.id()),
                                                   text.why, "bottega task " + task.id())));
}

PullReport OpenPullRequest(Task& task, bool draft, const std::string& title) {
  const std::string new_title = CheckedTitle(title);
  task.Settle();
  task.RequirePhase("pr", {Phase::kDone, Phase::kStopped});
  // `stop` waits for the push to end.
  const ActiveWork landing(task.session().steering(), task.node().spec().lineage, task.id());
  if (!new_title.empty()) task.folder().Record(Retitled{new_title});
  const Created& created = task.state().created;
  const git::Repository& repository = task.repository();
  const Document document = task.folder().ReadDocument();
  const Forge forge =
      Forge::Choose(task.node().context(), repository, task.node().CurrentSettings());
  BranchPull proposed(task.session(), forge, created.branch, created.base);
  if (proposed.is_merged()) return AlreadyMerged(task, *proposed.found());
  const bool existed = proposed.is_open();

  const std::string base_tip = FetchBase(task);
  Rewrites remote = LookAtRemote(task);
  remote.Follow(base_tip);
  // Test the stored stop, not Follow's result: an earlier command may have died after following.
  if (stop::Takes(task.state().stop(), stop::Cure::kProve) &&
      !stop::IsAskedFor(*task.state().stop()))
    return {.needs_loop = true};
  if (!task.state().conflicts.empty() || IsMerging(task.workspace())) RequireResolved(task);
  const std::string checked = RequireFitToPush(task);
  CommitTask(task);
  if (task.workspace().Current().tree != checked) RequireFitToPush(task);  // A hook changed it.
  CompareWithBase(task, base_tip);
  const git::Git& git = task.workspace().git();
  const std::string commit = git.Run({"rev-parse", "HEAD"});
  const std::string tree = git.TreeOf(commit);
  WarnOfWhatIsMissing(task, tree);
  const Body body = PullBody(task, document, tree);
  WriteFile(task.node().directory() / "pr-body.md", task.session().masker().Mask(TextOf(body)));

  PushTask(task, remote, existed);
  const std::string subject = task.session().masker().Mask(CommitTextOf(created, document).subject);
  sdk::Pull pull =
      proposed.Ensure({subject, body, draft || created.orders.draft, AuthorsRunOf(task.node())});
  if (existed && !new_title.empty()) pull = forge.Edit(pull, {.title = subject});
  const auto& known = task.state().pull;
  // A round may answer feedback and change nothing.
  const bool has_answers = !task.state().feedback.text.empty() && !task.state().stop();
  if (!known || known->number != pull.number || known->commit != commit || has_answers)
    task.folder().Record(proposed.Holding(commit, task.state().base_commit));
  return {.pull = pull, .existed = existed, .merge_commands = MergeCommandsFor(forge, pull)};
}

}  // namespace bottega::task
