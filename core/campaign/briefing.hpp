// What a node's agents are told and may do.
#pragma once

#include "core/campaign/node.hpp"

namespace bottega::campaign {

inline constexpr const char* kFinalReviewPrompt = "review-requirements";

Duty DutyOf(const StepRule& rule);
Briefing BriefingFor(CampaignNode& node, const std::string& role);

}  // namespace bottega::campaign
