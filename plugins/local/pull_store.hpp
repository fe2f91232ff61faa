#pragma once

#include "database.hpp"

namespace bottega::local {

struct StoredPull : sdk::Pull {
  /// Empty for a branch of the repository itself, so that it follows a remote that is moved.
  std::string head_url;
  /// The base's commit at the last look. No merge was found up to it.
  std::string searched_to;
  /// The commit that a merge was about to push, and the head that it lands. After a crash, finding
  /// it on the base proves the merge.
  std::string landing;
  std::string landing_head;
};

/// BOTTEGA_NOT_FOUND when there is none.
StoredPull LoadPull(Database& database, std::int64_t number);
/// From a branch of that name in any repository, newest first.
std::vector<StoredPull> LoadPullsFrom(Database& database, const std::string& head);
/// One without a number gets the next.
void SavePull(Database& database, StoredPull& pull);
/// Saves `after` only if the row is still `before`, and says whether it was.
bool ReplacePull(Database& database, const StoredPull& before, const StoredPull& after);
/// Saves `landing` and `landing_head`, and leaves the rest of the row as it is.
void SaveLanding(Database& database, const StoredPull& pull);

}  // namespace bottega::local
