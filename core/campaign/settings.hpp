// The root of a tree holds the settings that its work is proved by, as the first run found them.
#pragma once

#include "core/campaign/board.hpp"

namespace bottega::campaign {

/// Those of bottega.json, and the floors and gates of the manifest.
Frozen ProvingSettingsOf(Board& board);

bool IsRoot(const Board& board, const Entry& entry);

/// For each open tree that `scope` touches, or for all. Freezes the settings of one that has none.
/// Where they have changed, takes the new ones with the person's consent, or after a floor that
/// could not run, and otherwise refuses.
void SettleSettings(Board& board, const std::string& scope);

/// Only the taking after a floor that could not run, for the tree of `id`.
void RereadSettingsAfterFloor(Board& board, const std::string& id);

}  // namespace bottega::campaign
