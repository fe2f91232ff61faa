// The settings that check work are frozen when it begins, and change only if a person consents.
#pragma once

#include <functional>
#include <map>

#include "core/config/settings.hpp"

namespace bottega {

/// Each setting's name, and its value as JSON. A process adds those of its own files.
using Frozen = std::map<std::string, std::string>;

Frozen ProvingSettings(const Settings& settings);

/// A line for each setting that differs. Empty when none does.
std::string DifferenceOf(const Frozen& frozen, const Frozen& now);

/// Shows the person a difference, and returns whether they accept the new settings.
using SettingsConsent = std::function<bool(const std::string& difference)>;

/// Refuses a change of the settings unless the person consents or the change `is_free`, as after a
/// test command that could not start. `subject` is like "task x".
void AgreeOnSettings(const SettingsConsent& consent, const std::string& subject,
                     const Frozen& frozen, const Frozen& now, bool is_free);

}  // namespace bottega
