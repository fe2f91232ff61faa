// Claude Code loads neither the user's settings nor the project's, since their hooks and allow
// rules would widen every role. What is safe in them is carried over instead.
#pragma once

#include <bottega/harness.hpp>
#include <bottega/json.hpp>

namespace bottega::claude {

/// With a slash at its end.
std::string UsersDirectory(const sdk::Profile& profile);

/// Copies what signs the user in.
void CarryOverSignIn(const sdk::Profile& profile, boost::json::object& settings,
                     sdk::Launch& launch);

/// What the user and the project deny. The project's rules are those in the user's checkout, where
/// no agent can lift them.
boost::json::array DenyRules(const sdk::LaunchRequest& request);

/// An `enabledPlugins` that turns off each plugin that the settings in these directories enable.
boost::json::object PluginsTurnedOff(const sdk::Strings& directories);

bool HasManagedMcpServers();

/// The organization's file that has Claude Code ignore a role's rules, and so deny every command.
/// Empty if there is none, or if the organization's own rules allow commands.
std::string PolicyAgainstCommands();

}  // namespace bottega::claude
