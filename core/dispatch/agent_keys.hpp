// The keys with which agents sign in to their models.
#pragma once

#include "core/config/secret_values.hpp"
#include "core/host/context.hpp"
#include "core/system/environment.hpp"

namespace bottega {

/// Those in the environment and in any profile, whichever agent is at work.
/// profiles/agent-keys.json names the usual variables, and the plugin of each profile adds its own.
std::vector<Secret> AgentKeys(Context& context);

/// For tests and checks: takes out each variable that holds such a key, under whatever name, unless
/// "test_env" lists it.
void WithholdAgentKeys(Context& context, Environment& environment);

}  // namespace bottega
