// The stages in which agents capture the story, write its spec and review that spec.
#pragma once

#include "core/atdd/story.hpp"

namespace bottega::atdd {

/// The roles that have yet to work, in order: those whose files are missing or are to be redone.
Strings SpecRolesDue(Story& story);

/// Runs the roles. Returns why they stopped, such as a question, or nothing if all are done.
std::optional<engine::Stop> Specify(Story& story, const Strings& roles);

}  // namespace bottega::atdd
