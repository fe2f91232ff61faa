// The steps of a campaign node that bottega performs itself, other than landing.
#pragma once

#include "core/campaign/node.hpp"

namespace bottega::campaign {

void AddActions(CampaignNode& node);

/// Stores the document or the list of children that an agent produced on the node's issue.
void KeepProduct(CampaignNode& node, const fs::path& run_dir, engine::WorkFinished& finished);

}  // namespace bottega::campaign
