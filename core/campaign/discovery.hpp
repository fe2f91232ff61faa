// Work that a step finds on its way enters as a lone task, under a parent of its own.
#pragma once

#include "core/campaign/doors.hpp"

namespace bottega::campaign {

struct Discovered {
  std::string id;
  bool has_entered = false;  ///< If not, the finder's tree has reached its cap.
};

/// Without a parent, the manifest's is taken.
Discovered Discover(Board& board, const std::string& finder, const NewIssue& issue);

/// For an agent, which may have no network. Writes only inside `run_dir`.
void QueueDiscovery(const fs::path& run_dir, const NewIssue& issue);
/// Files what the finder's agent queued. One that is refused becomes a warning.
void FileQueuedDiscoveries(Board& board, const std::string& finder, const fs::path& run_dir);

}  // namespace bottega::campaign
