#pragma once

#include <bottega/harness.hpp>
#include <bottega/json.hpp>

namespace bottega::opencode {

/// An agent's `permission`. It comes after the user's own, and the last rule that matches wins.
boost::json::object RulesFor(const sdk::LaunchRequest& request);

/// The restrictions that those rules really hold an agent to.
sdk::Strings EnforcedBy(const sdk::Permissions& permissions);

}  // namespace bottega::opencode
