// The settings that check a tree's work are frozen in its root by the first run.
#pragma once

#include "core/campaign/board.hpp"

namespace bottega::campaign {

/// The current check settings: those in bottega.json, plus the manifest's checks and gates.
Frozen ProvingSettingsOf(Board& board);

bool IsRoot(const Board& board, const Entry& entry);

/// Freezes the settings of each open tree in `scope` (all if empty) that has none. Refuses changed
/// settings, unless the person consents or a check could not run with the old ones.
void SettleSettings(Board& board, const std::string& scope);

/// Switches the tree of `id` to the current settings, if a check could not run with the old ones.
void RereadSettingsAfterFloor(Board& board, const std::string& id);

}  // namespace bottega::campaign
