// Pure rules that decide whether an agent run succeeded.
#pragma once

#include "core/config/config.hpp"
#include "core/dispatch/receipt.hpp"
#include "core/engine/stops.hpp"
#include "core/process/keeper.hpp"

namespace bottega {

Identity IdentityOf(const Profile& profile, const sdk::Result& result);

/// A run succeeds only if it ended by itself with exit 0, no error, a final message and the model
/// that was asked for. Returns the stop for the first of those conditions that fails.
std::optional<engine::Stop> AssessRun(const Profile& profile, const Ending& ending,
                                      const sdk::Result& result, const std::string& stderr_tail);

/// Describes the changes made by a role that may not edit. Empty if there are none.
std::string DescribeTrespass(const Snapshot& before, const Snapshot& after, const Strings& changed);

}  // namespace bottega
