#pragma once

#include "core/atdd/pipeline.hpp"
#include "core/atdd/spec.hpp"
#include "core/atdd/store.hpp"
#include "core/dispatch/provision.hpp"
#include "core/landing/forge.hpp"
#include "core/landing/tracker.hpp"
#include "core/runner/crew.hpp"

namespace bottega::atdd {

/// A story that this process has locked, with what is needed to work on it. The forge and the
/// tracker are made on their first use, which has to come before scenarios run side by side.
class Story {
 public:
  /// Refuses a story that another bottega holds.
  Story(Context& context, const git::Repository& repository, const std::string& slug,
        Pipeline pipeline, CrewOptions options = {});

  Context& context() const { return crew_.context(); }
  Reporter& reporter() const { return context().reporter; }
  const git::Repository& repository() const { return crew_.repository(); }
  Crew& crew() { return crew_; }
  const NodeLock& lock() const { return lock_; }
  Store& store() { return store_; }
  const State& state() const { return store_.state(); }
  std::string slug() const { return store_.slug(); }
  const Pipeline& pipeline() const { return pipeline_; }
  const MergeRules& merge_rules() const;

  /// "bottega atdd <verb> <slug>"
  std::string Command(const std::string& verb) const;
  Strings Labels() const { return {"atdd", "us/" + slug()}; }
  /// The first line of a commit of that kind, such as "feat".
  std::string CommitSubjectFor(const std::string& kind, const std::string& title) const;

  const Forge& forge();
  const Tracker& tracker();
  const Strings& trunks();

  /// `name`, with any "branch_prefix" before it.
  std::string BranchNamed(const std::string& name) const;

  Placement placement() const;
  /// Makes the worktree and the spec folder, if they are not there, and gives the folder.
  fs::path OpenSpecFolder();
  Spec ReadSpec() const { return atdd::ReadSpec(store_.spec_dir(), context().paths.profiles); }
  /// Runs the suite on `commit`, unless it has passed on that tree.
  engine::FloorChecked ProveCommit(const std::string& commit);
  /// Keeps a copy from which a deleted worktree gets its spec back.
  void BackUpSpec() const;

 private:
  Site site();

  Pipeline pipeline_;
  Crew crew_;
  NodeLock lock_;
  Store store_;
  std::optional<Forge> forge_;
  std::optional<Tracker> tracker_;
  std::optional<Strings> trunks_;
};

}  // namespace bottega::atdd
