#include "core/dispatch/agent_keys.hpp"

#include "core/config/forge_defaults.hpp"
#include "core/config/secrets.hpp"
#include "core/host/harness.hpp"
#include "core/system/json_file.hpp"
#include "core/system/log.hpp"
#include "core/system/masker.hpp"

namespace bottega {
namespace {

Strings KeyVariablesOfPlugin(Context& context, const Profile& profile) {
  try {
    const Harness harness(context.plugins.Get(profile.harness));
    const sdk::Profile asked{.model = profile.model,
                             .effort = profile.effort,
                             .env = profile.env,
                             .options = profile.options};
    return harness.Begin({.profile = asked}).launch().secret_env;
  } catch (const Error& error) {
    // A profile that cannot run is refused when a role needs it, and stops nothing else.
    LogDebug("cannot ask {} for its keys: {}", profile.harness, error.what());
    return {};
  }
}

Strings KeyVariables(Context& context, const Config& config) {
  auto variables = ReadSettings<Strings>(context.paths.profiles / "agent-keys.json");
  Environment unknown = CurrentEnvironment();
  for (const auto& [name, profile] : config.profiles) SetAll(unknown, profile.env);
  UnsetAll(unknown, variables);
  UnsetAll(unknown, LoadForgeDefaults(context.paths).token_variables);
  // No plugin is loaded to be asked about variables of which none looks like a key.
  if (std::ranges::none_of(unknown, IsSecretName, &Environment::value_type::first))
    return variables;
  for (const auto& [name, profile] : config.profiles)
    std::ranges::copy(KeyVariablesOfPlugin(context, profile), std::back_inserter(variables));
  return variables;
}

}  // namespace

std::vector<Secret> AgentKeys(Context& context) {
  const Paths& paths = context.paths;
  const Config config = WrittenConfig(paths);
  const Strings variables = KeyVariables(context, config);
  std::vector<Secret> keys;
  for (const std::string& variable : variables) {
    if (const auto value = GetVariable(variable)) keys.push_back({variable, *value});
  }
  Secrets secrets(paths.secrets_file(), CurrentEnvironment());
  for (const auto& [name, profile] : config.profiles) {
    for (const auto& [variable, text] : profile.env) {
      if (!Has(variables, variable)) continue;
      std::ranges::copy(secrets.ReferencesIn(text), std::back_inserter(keys));
      if (!Contains(text, "${")) keys.push_back({variable, text});
    }
  }
  return keys;
}

void WithholdAgentKeys(Context& context, Environment& environment) {
  const Strings allowed = WrittenConfig(context.paths).test_env;
  for (const Secret& key : AgentKeys(context)) {
    std::erase_if(environment, [&](const auto& entry) {
      const bool is_copy = entry.second == key.value && CanBeSecret(key.value);
      return (entry.first == key.variable || is_copy) && !Has(allowed, entry.first);
    });
  }
}

}  // namespace bottega
