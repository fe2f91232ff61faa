// The settings that prove work are frozen when it begins, and change only on a person's word.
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

/// Shown a difference, says whether the person takes the new settings.
using SettingsConsent = std::function<bool(const std::string& difference)>;

/// Refuses, with the difference, unless the person consents. `subject` is as in "task x".
void RequireConsent(const SettingsConsent& consent, const std::string& subject,
                    const Frozen& frozen, const Frozen& now);

}  // namespace bottega
