// `sync`
#pragma once

#include "core/config/frozen.hpp"
#include "core/landing/rewrites.hpp"
#include "core/task/task.hpp"

namespace bottega::task {

struct SyncReport {
  bool moved = false;  ///< Whether the base had anything new.
  Strings conflicts;
  bool needs_loop = false;       ///< Whether Resume should follow, to resolve and prove the merge.
  bool follows_rewrite = false;  ///< A force-push changed the work, and nothing was merged.
};

Rewrites LookAtRemote(Task& task);
/// Rewrites::Follow, with the base as last fetched. A local base says nothing of a force-push.
bool FollowRewrites(Task& task, Rewrites& remote);

/// Commits the work and merges the base's fresh tip into it.
SyncReport Sync(Task& task, const SettingsConsent& takes_new_settings);

}  // namespace bottega::task
