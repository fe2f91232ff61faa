// Capture, spec and spec review.
#pragma once

#include "core/atdd/story.hpp"

namespace bottega::atdd {

/// The roles that have yet to work, in order: those whose files are missing or are to be redone.
Strings SpecRolesDue(Story& story);

/// Has those roles work. Nothing when they are all done; else why they stopped, perhaps to ask.
std::optional<engine::Stop> Specify(Story& story, const Strings& roles);

}  // namespace bottega::atdd
