// The actions and check of profiles/routes/integration.json. A campaign that has its own branch (a
// deep one) proposes that branch to the trunk, and a person merges it.
#pragma once

#include "core/campaign/node.hpp"

namespace bottega::campaign {

/// Registers those actions and the check on a campaign's root.
void AddIntegration(CampaignNode& node);

}  // namespace bottega::campaign
