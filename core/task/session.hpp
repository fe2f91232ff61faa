#pragma once

#include <initializer_list>

#include "core/dispatch/agents.hpp"
#include "core/dispatch/site.hpp"
#include "core/task/store.hpp"

namespace bottega::task {

/// A task that this process has locked, with what is needed to work on it. Each of those is made
/// on its first use, so that a command needs only what it uses.
class Session {
 public:
  /// Refuses a task that another bottega holds.
  Session(Context& context, const git::Repository& repository, const fs::path& directory);

  Context& context() const { return context_; }
  Reporter& reporter() const { return context_.reporter; }
  const git::Repository& repository() const { return repository_; }
  Store& store() { return store_; }
  const State& state() const { return store_.state(); }
  const std::string& id() const { return state().task.id; }

  /// "bottega <verb> <id>"
  std::string Command(const std::string& verb) const;
  /// Refuses `verb` in any other phase, naming the command that fits.
  void RequirePhase(const std::string& verb, std::initializer_list<Phase> allowed) const;

  Agents& agents();
  /// As approval froze them; before that, the configuration's with the task's own on top.
  Bindings roles();
  /// As approval froze them; before that, the checkout's.
  Settings settings() const;
  Site site();
  /// Makes the worktree again, from its last snapshot, if it was deleted.
  Workspace& workspace();

 private:
  Context& context_;
  const git::Repository& repository_;
  NodeLock lock_;
  Store store_;
  std::optional<Agents> agents_;
  std::optional<Masker> masker_;
  Protection protection_;
  std::optional<Workspace> workspace_;
};

/// The verb that moves a task on from `phase`; empty if none does.
std::string NextVerb(Phase phase);

}  // namespace bottega::task
