// What bottega does itself for a campaign's node, beside landing it.
#pragma once

#include "core/campaign/node.hpp"

namespace bottega::campaign {

void AddActions(CampaignNode& node);

/// Puts the document or the children that an agent made on the node's issue.
void KeepProduct(CampaignNode& node, const fs::path& run_dir, engine::WorkFinished& finished);

}  // namespace bottega::campaign
