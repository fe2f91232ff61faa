// A rule about paths, such as Read(/secrets/**), depends on where it is written.
#pragma once

#include <optional>
#include <string>

namespace bottega::claude {

/// The rule as it has to be written elsewhere, when its "/" stands for `root`.
std::string Anchored(const std::string& rule, const std::string& root);

/// The rule for the same paths in another copy of the project. Nothing when it names none there.
std::optional<std::string> MovedTo(const std::string& rule, const std::string& copy);

}  // namespace bottega::claude
