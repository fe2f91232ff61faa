#pragma once

#include <bottega/harness.hpp>
#include <bottega/json.hpp>

namespace bottega::opencode {

/// The user's OPENCODE_CONFIG_CONTENT, with what opencode loses when it does not load the project's
/// configuration: its instructions, its skills and its rules. Settings are those in the user's
/// checkout, where no agent can change them.
boost::json::object ConfigWithProject(const sdk::LaunchRequest& request);

}  // namespace bottega::opencode
