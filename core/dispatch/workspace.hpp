#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include <boost/describe/class.hpp>

#include "core/git/repository.hpp"
#include "core/git/trees.hpp"
#include "core/git/view.hpp"

namespace bottega {

/// What the rails compare.
struct Snapshot {
  std::string head;
  std::string branch;
  std::string tree;    ///< The work: tracked files as they are on the disk, and new files.
  std::string nested;  ///< A hash of the changes inside submodules.
  bool operator==(const Snapshot&) const = default;
};
BOOST_DESCRIBE_STRUCT(Snapshot, (), (head, branch, tree, nested))

/// What bottega remembers of one worktree. It is kept in that worktree's git directory.
struct WorkspaceLedger {
  static constexpr int kVersion = 1;
  bool provisioned = false;
  bool needs_setup = false;  ///< It has its files, but not what setup_cmd makes.
  bool has_fetched = false;  ///< A job did, in its view.
  std::string kept_tree;     ///< The last one saved under refs/bottega/.
  Strings included;          ///< Copied by .worktreeinclude. Often secret, so never in any tree.
  std::map<std::string, std::string> leftovers;  ///< Path to a hash of its content.
  Strings built;                 ///< Sorted. By the suite: leftovers, whoever runs it.
  std::optional<Strings> visit;  ///< While one lasts: the new files before it.
  std::optional<Snapshot> due;   ///< While git rewrites the files: what a kill is mended to.
  /// Untracked files, and folders that end in a slash, each with its stamp from the end of setup.
  std::map<std::string, std::string> made_by_setup;
  bool is_setup_removed = false;  ///< Some of those were deleted, and are yet to be made again.
  Strings built_by_suite;         ///< Ignored build folders, as it fills them in test checkouts.
  Strings lent;                   ///< The ignored places that a worktree of the user's came with.
  bool operator==(const WorkspaceLedger&) const = default;
};
BOOST_DESCRIBE_STRUCT(WorkspaceLedger, (),
                      (provisioned, needs_setup, has_fetched, kept_tree, included, leftovers, built,
                       visit, due, made_by_setup, is_setup_removed, built_by_suite, lent))

/// A job that runs beside those for which a view of git is opened, since a worktree has only one.
struct ViewSharer {
  std::function<void()> start;     ///< Once the view is open.
  std::function<void()> await;     ///< Before it is closed.
  std::function<void()> conclude;  ///< After that.
};

/// A worktree, seen as the work that it holds.
///
/// Reviewers and test runs are visitors: they may not edit, but they do leave caches behind. A file
/// that appears during a visit is a leftover, and is no part of the work until someone who may edit
/// changes it.
class Workspace {
 public:
  /// The worktree at `path`, just as it is; nothing if there is none. Snapshots are saved under
  /// `refs`, which ends in a slash. To change it, use ReclaimWorkspace or OpenWorkspace.
  static std::optional<Workspace> Find(const git::Repository& repository, const fs::path& path,
                                       std::string refs);

  /// Drops the ledger, so that the worktree is provisioned afresh for other work.
  void Forget();

  const git::Repository& repository() const { return *repository_; }
  const fs::path& git_dir() const { return git_dir_; }
  const std::string& refs() const { return refs_; }
  const git::Git& git() const { return git_; }
  const fs::path& path() const { return git_.directory(); }

  /// The last look, or a first one.
  const Snapshot& Current();
  /// Looks again. This ends a visit, even one that a crash cut short.
  const Snapshot& Refresh();
  void BeginVisit();
  /// Gives the jobs that are about to run a private view of git.
  void OpenView(const git::Tip& base, bool may_commit);
  /// Ends that view, if one is open. Gives what there is to say of it, as in "left a stash".
  Strings CloseView();
  /// No commit comes back from a shared view, and what a kill leaves edited in one is undone.
  void ShareNextView(std::optional<ViewSharer> sharer) { sharer_ = std::move(sharer); }

  /// The tree of the work, for a reader without the lock: it records nothing.
  std::string Peek();

  /// It takes a commit's id, never a name, and remembers the answer.
  const std::string& TreeOf(const std::string& commit);

  Strings leftovers() const;
  const Strings& included() const { return ledger_.included; }
  /// As git::Status has them.
  const Strings& ignored() const { return status_.ignored; }
  const Strings& only_staged() const { return status_.only_staged; }
  const Strings& edited_submodules() const { return status_.edited_submodules; }
  /// Submodules and inner repositories whose work no snapshot holds.
  Strings nested();
  /// The same, for a caller that has git::InnerRepositories.
  Strings NestedAmong(const Strings& repositories);

  /// Saves the work as `name`, unless the last save holds it already. Gives the ref, if saved.
  std::optional<std::string> Keep(const std::string& name);
  /// Whether a ref is known to hold the work as it is.
  bool IsKept();
  /// Saves the work alone, under a name that is not taken. Gives the ref.
  std::string KeepWork(const std::string& name);
  /// Saves the work and the leftovers, before a command that removes files. Gives the ref.
  /// It also saves the ignored files that restoring `next_tree` would overwrite.
  std::string KeepEverything(const std::string& name, const std::string& next_tree = {});

  /// Makes the work equal to `tree`. HEAD and the index stay as they are.
  void Restore(const std::string& tree);
  /// Makes the index hold exactly the work.
  void Stage();

  /// Runs `rewrite`, a git command that rewrites files and then moves HEAD or begins a merge.
  Completed Rewriting(const std::function<Completed()>& rewrite);
  /// Mends the files that a kill left half rewritten. Gives the ref that holds them as they were.
  std::optional<std::string> MendRewrite();

  bool has_fetched() const { return ledger_.has_fetched; }
  bool is_provisioned() const { return ledger_.provisioned; }
  void MarkIncluded(Strings files);
  /// `paths` are files, folders that end in a slash, or as "*.o". What is work already stays so.
  void MarkBuilt(const Strings& paths);
  const std::map<std::string, std::string>& made_by_setup() const { return ledger_.made_by_setup; }
  void SetMadeBySetup(std::map<std::string, std::string> stamps);
  bool is_setup_removed() const { return ledger_.is_setup_removed; }
  /// Both that and needs_setup() then hold until a setup succeeds.
  void MarkSetupRemoved();
  const Strings& built_by_suite() const { return ledger_.built_by_suite; }
  void MarkBuiltBySuite(const Strings& folders);
  /// Whether the worktree is the user's, and not of bottega's making.
  bool is_lent() const;
  const Strings& lent() const { return ledger_.lent; }
  /// Records the places that are ignored now as the user's.
  void MarkLent();
  /// It has its files, and needs setup.
  void MarkProvisioned();
  bool needs_setup() const { return ledger_.needs_setup; }
  void SetNeedsSetup(bool needs_setup);

 private:
  Workspace(const git::Repository& repository, const fs::path& path, const fs::path& git_dir,
            std::string refs);

  /// For files that grew from `fork`, and would undo the branch's later commits. Says what it did.
  std::string MergeFilesFrom(const std::string& fork);
  Strings TakeViewBack();
  std::string FreeRef(const std::string& name) const;
  void SetDue(std::optional<Snapshot> due);
  /// Takes in a look at the worktree, and gives the ledger as it should be now.
  WorkspaceLedger Survey(git::Status status);
  bool IsBuilt(const std::string& file) const;
  std::string WriteTree(const fs::path& index);
  Strings PathsToStage() const;
  std::string NestedHash() const;
  void Save(const WorkspaceLedger& ledger);
  template <class Field, class Value>
  void SaveField(Field WorkspaceLedger::* field, Value value);

  const git::Repository* repository_;
  git::Git git_;
  fs::path git_dir_;
  std::string refs_;
  WorkspaceLedger ledger_;
  git::Status status_;
  Strings new_files_;
  std::optional<ViewSharer> sharer_;
  std::optional<Snapshot> current_;
  std::map<std::string, std::string> trees_;
  /// The last tree that was written, by a digest of all that it was made from.
  std::pair<std::string, std::string> last_written_;
};

}  // namespace bottega
