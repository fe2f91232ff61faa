#include "core/task/session.hpp"

#include <bottega/json.hpp>
#include <fmt/core.h>

#include "core/dispatch/provision.hpp"
#include "core/git/worktree.hpp"
#include "core/system/log.hpp"

namespace bottega::task {
namespace {

NodeLock LockTask(const fs::path& directory, Reporter& reporter) {
  if (auto lock = NodeLock::Acquire(Store::LockFile(directory), reporter)) return std::move(*lock);
  const std::string id = directory.filename();
  throw Refused(fmt::format("task {} is locked: another bottega is working on it", id),
                "wait for it or stop it; to see where it is: bottega show " + id);
}

/// The repository may have been moved since the last command, with or without its worktrees.
void FollowRepository(Store& store, const git::Repository& repository, Reporter& reporter) {
  const Created& task = store.state().task;
  if (task.id.empty()) return;
  const fs::path place = git::PlaceOfWorktree(repository, task.worktree);
  ReclaimWorkspace(repository, place, store.refs(), reporter);
  if (place != task.worktree) store.Record(Relocated{place});
}

}  // namespace

Session::Session(Context& context, const git::Repository& repository, const fs::path& directory)
    : context_(context),
      repository_(repository),
      lock_(LockTask(directory, context.reporter)),
      store_(context, directory),
      protection_(repository) {
  LogToFile(directory / "debug.log");
  store_.MendView();
  FollowRepository(store_, repository, context.reporter);
}

std::string Session::Command(const std::string& verb) const {
  return fmt::format("bottega {} {}", verb, id());
}

void Session::RequirePhase(const std::string& verb, std::initializer_list<Phase> allowed) const {
  const Phase phase = state().phase();
  if (Has(allowed, phase)) return;
  const std::string next = NextVerb(phase);
  throw Refused(fmt::format("`{}` does not apply to task {}: its phase is {}", verb, id(),
                            sdk::NameOf(phase)),
                Command(next.empty() ? "show" : next));
}

Agents& Session::agents() { return agents_ ? *agents_ : agents_.emplace(context_); }

Bindings Session::roles() {
  if (const auto& approval = state().approval) return approval->roles;
  Bindings roles = agents().config().roles;
  SetAll(roles, state().task.roles);
  return roles;
}

Settings Session::settings() const {
  const auto& approval = state().approval;
  return approval ? approval->settings : LoadSettings(repository_.checkout());
}

Site Session::site() {
  if (!masker_) masker_ = LoadMasker(context_.paths);
  return {context_, repository_, lock_,
          *masker_, protection_, {state().task.base, state().base_commit}};
}

Workspace& Session::workspace() {
  if (workspace_) return *workspace_;
  const Created& task = state().task;
  if (!git::IsWorktree(task.worktree) && repository_.HasBranch(task.branch)) {
    reporter().Warning(fmt::format(
        "the worktree {} is gone; making it again from its last snapshot", task.worktree.string()));
  }
  const bool is_unmerged = state().base_commit == task.fork;
  const std::string& start = is_unmerged ? task.start : state().base_commit;
  const Placement placement{.path = task.worktree,
                            .branch = task.branch,
                            .start = state().pull ? state().pull->commit : start,
                            .tree = state().tree,
                            .refs = store_.refs(),
                            .setup_log = store_.directory() / "setup.log"};
  return workspace_.emplace(OpenWorkspace(site(), placement));
}

std::string NextVerb(Phase phase) {
  switch (phase) {
    case Phase::kNew:
    case Phase::kPlanning:
    case Phase::kQuestions:
      return "plan";
    case Phase::kPlanned:
      return "approve";
    case Phase::kApproved:
    case Phase::kRunning:
      return "run";
    case Phase::kStopped:
      return "resume";
    case Phase::kDone:
      return "pr";
    case Phase::kRemoved:
      break;
  }
  return {};
}

}  // namespace bottega::task
