// opencode's own configuration files.
#pragma once

#include <bottega/harness.hpp>
#include <bottega/json.hpp>

namespace bottega::opencode {

inline constexpr const char* kConfigVariable = "OPENCODE_CONFIG_CONTENT";

/// What the user has in OPENCODE_CONFIG_CONTENT, to which a launch adds its own settings.
boost::json::object InheritedConfig(const sdk::Profile& profile);

/// That, over the user's files.
boost::json::object UsersConfig(const sdk::Profile& profile);

/// Empty when `checkout` is.
boost::json::object ProjectsConfig(const std::string& checkout);

/// Lays `top` over `config`, as opencode does with its files.
void Overlay(boost::json::object& config, const boost::json::object& top);

/// The strings of the list at a JSON pointer, if there is one.
sdk::Strings StringsAt(const boost::json::value& config, const std::string& pointer);

}  // namespace bottega::opencode
