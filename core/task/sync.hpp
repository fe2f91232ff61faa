// `sync`
#pragma once

#include "core/config/frozen.hpp"
#include "core/task/task.hpp"

namespace bottega::task {

struct SyncReport {
  bool moved = false;  ///< Whether the base had anything new.
  Strings conflicts;
  bool needs_loop = false;  ///< Whether Resume should follow, to resolve and prove the merge.
};

/// Commits the work and merges the base's fresh tip into it.
SyncReport Sync(Task& task, const SettingsConsent& takes_new_settings);

}  // namespace bottega::task
