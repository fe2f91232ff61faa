// Stage 4: the pull request from the integration branch to the trunk, which only a person merges.
#pragma once

#include "core/atdd/story.hpp"

namespace bottega::atdd {

/// Opens or refreshes it, and records it. Every scenario must be merged or escalated.
void PresentStory(Story& story, const Spec& spec);

/// Asks the forge whether a person has merged it, and records that.
bool IsStoryMerged(Story& story);

}  // namespace bottega::atdd
