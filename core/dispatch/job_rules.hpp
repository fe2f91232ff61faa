// Where one job may write.
#pragma once

#include "core/dispatch/site.hpp"

namespace bottega {

/// What a job needs beyond what all jobs may write.
struct Reach {
  bool writes_worktree = false;  ///< If not, a launcher is asked to make it read-only.
  Strings writable;      ///< One that ends in a slash is a directory, and is made if it is missing.
  Strings read_only;     ///< Within those, for a launcher.
  fs::path private_dir;  ///< Writable, and deleted after the job.
};

/// Has `git config --global` work on a copy in the job's private folder. A job that has no such
/// folder gets one in its view of git.
void CopyGlobalGitSettings(const Paths& paths, Reach& reach, Job& job);

/// `variables` are those of the job's profile, and `worktree` has a view.
PathRules RulesForKeeper(const JobSite& site, const Environment& variables, const Reach& reach,
                         const fs::path& worktree);

/// A sandbox has temporary folders of its own, and shows nothing in them that no rule names. It is
/// for a hostile job, so that job's view of git and bottega's records of it are read-only too.
PathRules RulesForLauncher(const JobSite& site, const Environment& variables, const Reach& reach,
                           const fs::path& worktree);

/// What `writable` lists, for a harness's own sandbox, which can only open whole folders. That gets
/// no caches: it may put folders of its own, such as an empty .git, into each one that it opens.
Strings ListedFolders(const JobSite& site, const Environment& variables);

}  // namespace bottega
