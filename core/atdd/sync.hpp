// Puts the approved spec on the integration branch and in the tracker. It can be run any number of
// times: each issue has a key by which it is found again.
#pragma once

#include "core/atdd/story.hpp"

namespace bottega::atdd {

struct PlannedIssue {
  std::string key;
  std::string title;
  std::string body;
  Strings labels;
};

struct IssuePlan {
  std::string integration_branch;
  std::string milestone;
  PlannedIssue parent;
  PlannedIssue us;
  std::vector<PlannedIssue> scenarios;  ///< In the spec's order.
};

/// Plans the issues without asking the forge. Refuses an unusable integration branch name.
IssuePlan PlanIssues(Story& story, const Spec& spec);
void SyncStory(Story& story, const Spec& spec);

/// Refuses an integration branch that is a trunk.
void RequireSafeIntegrationBranch(Story& story, const std::string& branch);
/// Fetches the integration branch, and returns its tip.
std::string IntegrationTip(Story& story);
/// If the integration branch grew from commits that the trunk has lost, moves its own commits onto
/// the trunk's tip. Gives the branch's tip. Several threads may call it.
std::string FollowTrunk(Story& story);
/// Merges the trunk into the integration branch, if it has moved and merges cleanly.
void TakeInTrunk(Story& story);

}  // namespace bottega::atdd
