// One story's directory. The journal is the truth; run-state.json and issues.json are views of it.
#pragma once

#include <mutex>

#include "core/atdd/state.hpp"
#include "core/git/repository.hpp"
#include "core/host/context.hpp"
#include "core/node/history.hpp"

namespace bottega::atdd {

/// Where the story is or would be. Refuses a slug that is not kebab case.
fs::path StoryDirectory(const Paths& paths, const git::Repository& repository,
                        const std::string& slug);

class Folder {
 public:
  /// Reads the journal. Take the story's lock first if anything is to be written.
  Folder(Context& context, const git::Repository& repository, fs::path directory);

  const fs::path& directory() const { return directory_; }
  std::string slug() const { return directory_.filename(); }
  /// While scenarios run, each may read only its own state, unless it holds Lock().
  const State& state() const { return state_; }
  std::unique_lock<std::mutex> Lock() const { return std::unique_lock(mutex_); }
  /// Refuses a story that was never run.
  void RequireOpened() const;
  void RequireNotRemoved() const;

  fs::path worktree() const { return worktree_; }
  fs::path WorktreeOf(const std::string& scenario) const;
  fs::path spec_dir() const { return worktree_ / state_.opened->spec_folder; }
  /// The prefix of the story's snapshot refs, ending in a slash.
  std::string refs() const { return "refs/bottega/stories/" + slug() + "/"; }

  void Record(const StoryEvent& event);
  void Record(const std::string& scenario, const ScenarioEvent& event);
  /// Rewrites issues.json and run-state.json, in case they were edited or deleted.
  void MendViews() const;

 private:
  void Take(const StoredEvent& event);
  void WriteRunState() const;

  Context& context_;
  const git::Repository& repository_;
  fs::path directory_;
  fs::path worktree_;
  State state_;
  History history_;
  mutable std::mutex mutex_;
};

}  // namespace bottega::atdd
