#pragma once

#include "core/campaign/node.hpp"

namespace bottega::campaign {

/// Those of the manifest's floors that core/proof lacks.
void AddFloors(CampaignNode& node);

}  // namespace bottega::campaign
