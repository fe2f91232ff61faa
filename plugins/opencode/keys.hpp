#pragma once

#include <bottega/harness.hpp>

namespace bottega::opencode {

/// The variables from which opencode may take a key.
sdk::Strings CredentialVariables(const sdk::Profile& profile);

/// Takes those out of the environment of the agent's commands, provided that bash runs them.
void HideKeysFromBash(const sdk::LaunchRequest& request, sdk::Launch& launch);

}  // namespace bottega::opencode
