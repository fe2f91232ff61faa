// The action and floor of profiles/routes/integration.json: a deep campaign's branch is proposed to
// the trunk, and a person merges it.
#pragma once

#include "core/campaign/node.hpp"

namespace bottega::campaign {

ActionResult ProposeCampaign(CampaignNode& node);
engine::Proof CheckCampaignPull(CampaignNode& node);

/// Files a piece of work for what that pull request asks: a conflict, a failed check or a review.
ActionResult MendCampaignPull(CampaignNode& node);

}  // namespace bottega::campaign
