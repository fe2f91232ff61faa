// The rules that say whether a dispatch counts. They are pure.
#pragma once

#include "core/config/config.hpp"
#include "core/dispatch/receipt.hpp"
#include "core/process/keeper.hpp"

namespace bottega {

namespace stop {
inline constexpr const char* kDispatchFailed = "dispatch-failed";
inline constexpr const char* kTimeout = "timeout";
inline constexpr const char* kInterrupted = "interrupted";
inline constexpr const char* kRateLimited = "rate-limited";
inline constexpr const char* kIdentityMismatch = "identity-mismatch";
inline constexpr const char* kRoleModifiedWorktree = "role-modified-worktree";
}  // namespace stop

Identity IdentityOf(const Profile& profile, const sdk::Result& result);

/// A run is good only if it ended by itself with exit 0, no error, a final message and the model
/// that was asked for. Otherwise, the first of those that failed.
std::optional<engine::Stop> AssessRun(const Profile& profile, const Ending& ending,
                                      const sdk::Result& result, const std::string& stderr_tail);

/// What a role that may not edit did all the same, in words; empty if nothing.
std::string DescribeTrespass(const Snapshot& before, const Snapshot& after, const Strings& changed);

}  // namespace bottega
