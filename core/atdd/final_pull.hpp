// Stage 4: the pull request from the integration branch to the trunk, which only a person merges.
#pragma once

#include "core/atdd/story.hpp"

namespace bottega::atdd {

/// Opens or updates the final pull request. Every scenario must be merged or escalated.
void PresentStory(Story& story, const Spec& spec);

/// Asks the forge whether the final pull request is merged, and records the answer.
bool IsStoryMerged(Story& story);

}  // namespace bottega::atdd
