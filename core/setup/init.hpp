#pragma once

#include "core/config/config.hpp"
#include "core/config/projects.hpp"

namespace bottega {

/// Writes the starter configuration as config.json, and gives its agent's name. Nothing when there
/// is one already.
std::optional<std::string> WriteStarterConfig(const Paths& paths, const StarterFilter& is_allowed);

/// The starter harnesses whose program is on PATH.
Strings HarnessesOnPath(const Paths& paths);

/// As bottega.json would hold it.
std::string SettingsText(const TestProposal& proposal);

}  // namespace bottega
