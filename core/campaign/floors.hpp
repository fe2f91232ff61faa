#pragma once

#include "core/campaign/node.hpp"

namespace bottega::campaign {

/// Registers the manifest's checks that core/proof does not provide.
void AddFloors(CampaignNode& node);

}  // namespace bottega::campaign
