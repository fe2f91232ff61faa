// Unrelated work that an agent comes across is filed as a separate task, outside the agent's tree.
#pragma once

#include "core/campaign/doors.hpp"

namespace bottega::campaign {

struct Discovered {
  std::string id;
  bool has_entered = false;  ///< False if the finder's tree has reached its cap on discoveries.
};

/// Files the issue under its parent, or under the manifest's `discovery.parent` if it has none.
Discovered Discover(Board& board, const std::string& finder, const NewIssue& issue);

/// Saves a discovery in `run_dir` to be filed later, since an agent may have no network.
void QueueDiscovery(const fs::path& run_dir, const NewIssue& issue);
/// Files the discoveries that the finder's agent queued. A refusal is only a warning.
void FileQueuedDiscoveries(Board& board, const std::string& finder, const fs::path& run_dir);

}  // namespace bottega::campaign
