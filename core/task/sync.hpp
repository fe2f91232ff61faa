// `bottega sync`: merges the base branch into a task.
#pragma once

#include "core/landing/rewrites.hpp"
#include "core/task/task.hpp"

namespace bottega::task {

enum class SyncResult {
  kUnchanged,
  kMerged,
  kFollowedRewrite,  ///< A force-push changed the work, and nothing was merged.
};

Rewrites LookAtRemote(Task& task);
/// Rewrites::Follow, with the base as last fetched. A local base says nothing of a force-push.
bool FollowRewrites(Task& task, Rewrites& remote);

/// Commits the work and merges the base's fresh tip into it.
SyncResult Sync(Task& task);

}  // namespace bottega::task
