// Where one job may write.
#pragma once

#include "core/dispatch/job_context.hpp"

namespace bottega {

/// What a job needs beyond what all jobs may write.
struct Reach {
  bool writes_worktree = false;  ///< If not, a launcher is asked to make it read-only.
  Strings writable;      ///< A path that ends in a slash is a directory, made if it is missing.
  Strings read_only;     ///< Exceptions within `writable`, for a launcher.
  fs::path private_dir;  ///< Writable, and deleted after the job.
};

/// Makes `git config --global` work on a copy in the job's private folder. A job that has no such
/// folder gets one in its view of git.
void CopyGlobalGitSettings(const Paths& paths, Reach& reach, Job& process);

/// `variables` are those of the job's profile. `worktree` must have an open view of git.
PathRules RulesForKeeper(const JobContext& job, const Environment& variables, const Reach& reach,
                         const fs::path& worktree);

/// A sandbox has its own temporary folders, which show only what a rule names. It is meant for a
/// hostile job, so the job's view of git and bottega's records of it are read-only too.
PathRules RulesForLauncher(const JobContext& job, const Environment& variables, const Reach& reach,
                           const fs::path& worktree);

/// The folders that `writable` lists, for a harness's own sandbox. Caches are left out, since that
/// sandbox may create folders, such as an empty .git, in each folder that it opens.
Strings ListedFolders(const JobContext& job, const Environment& variables);

}  // namespace bottega
