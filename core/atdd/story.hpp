#pragma once

#include "core/atdd/folder.hpp"
#include "core/atdd/pipeline.hpp"
#include "core/atdd/spec.hpp"
#include "core/dispatch/provision.hpp"
#include "core/forge/forge.hpp"
#include "core/forge/tracker.hpp"
#include "core/node/preflight.hpp"

namespace bottega::atdd {

/// A story that this process has locked, with what is needed to work on it.
class Story {
 public:
  /// Refuses a story that another bottega holds.
  Story(Context& context, const git::Repository& repository, const std::string& slug,
        Pipeline pipeline, Policy policy = {});

  Context& context() const { return session_.context(); }
  Reporter& reporter() const { return context().reporter; }
  const git::Repository& repository() const { return session_.repository(); }
  Session& session() { return session_; }
  const NodeLock& lock() const { return lock_; }
  Folder& folder() { return folder_; }
  const State& state() const { return folder_.state(); }
  std::string slug() const { return folder_.slug(); }
  const Pipeline& pipeline() const { return pipeline_; }
  const MergeRules& merge_rules() const;

  /// "bottega <verb> <slug>"
  std::string Command(const std::string& verb) const;
  Strings Labels() const { return {"atdd", "us/" + slug()}; }
  /// The first line of a commit of that kind, such as "feat".
  std::string CommitSubjectFor(const std::string& kind, const std::string& title) const;

  const Forge& forge();
  const Tracker& tracker();
  const Strings& trunks();

  /// Checks the roles of `route` that are to work. `duty_of` says what each may do.
  void CheckRoles(const engine::Route& route,
                  const std::function<Duty(const std::string&)>& duty_of);

  /// `name`, with any "branch_prefix" before it.
  std::string BranchNamed(const std::string& name) const;

  Placement placement() const;
  Placement PlacementOf(const ScenarioState& scenario) const;
  /// Makes the worktree and the spec folder, if they are not there, and gives the folder.
  fs::path OpenSpecFolder();
  Spec ReadSpec() const { return atdd::ReadSpec(folder_.spec_dir(), context().paths.profiles); }
  /// The merge base of `commit` and the trunk, or else the commit at which the story began.
  std::string StartBefore(const std::string& commit);
  /// Runs the suite on `commit`, unless it has passed on that tree.
  engine::Proof ProveCommit(const std::string& commit);
  /// Copies the spec to the story's directory, to restore it if the worktree is deleted.
  void BackUpSpec() const;

 private:
  JobContext job_context();

  Pipeline pipeline_;
  NodeLock lock_;
  Folder folder_;
  Session session_;
  Lazy<Forge> forge_;
  Lazy<Tracker> tracker_;
  Lazy<Strings> trunks_;
};

}  // namespace bottega::atdd
