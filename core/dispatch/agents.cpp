#include "core/dispatch/agents.hpp"

#include <fmt/core.h>

#include "core/config/forge_defaults.hpp"
#include "core/dispatch/launcher.hpp"
#include "core/host/services.hpp"
#include "core/system/json_file.hpp"

namespace bottega {
namespace {

void CheckAgainstProbe(const Agent& agent, const fs::path& source) {
  const Strings& efforts = agent.probe.efforts;
  if (!efforts.empty() && !Has(efforts, agent.profile.effort)) {
    throw Refused(fmt::format("profile \"{}\" has the effort \"{}\", which {} does not know",
                              agent.name, agent.profile.effort, agent.profile.harness),
                  fmt::format("in {}, use one of: {}", source.string(), Join(efforts, ", ")));
  }
  const json::value options = sdk::ToJson(agent.profile.options);
  for (const auto& entry : options.as_object()) {
    const std::string key(entry.key());
    if (Has(agent.probe.options, key)) continue;
    const std::string path = fmt::format("profiles.{}.options.{}", agent.name, key);
    throw UnknownKeyError(source, sdk::UnknownKey(path, key, agent.probe.options));
  }
}

}  // namespace

bool Agent::is_confined() const {
  return confines_itself || Has(launcher_enforces, sdk::restriction::kConfinedWrites);
}

Strings Agent::Enforced(const sdk::Permissions& permissions, const sdk::Launch& launch) const {
  Strings enforced = launch.enforces;
  if (!Has(launcher_enforces, sdk::restriction::kConfinedWrites)) return enforced;
  const auto add = [&](const char* name) {
    if (!Has(enforced, name)) enforced.emplace_back(name);
  };
  add(sdk::restriction::kConfinedWrites);
  if (!WritesWorktree(permissions)) add(sdk::restriction::kNoEdits);
  return enforced;
}

bool WritesWorktree(const sdk::Permissions& permissions) {
  return permissions.may_edit || permissions.may_run_commands;
}

Agents::Agents(Context& context, bool check_sign_in)
    : context_(context),
      check_sign_in_(check_sign_in),
      config_(LoadConfig(context.paths, context.plugins.Allowed())),
      secrets_(context.paths.secrets_file(), CurrentEnvironment()) {}

const Agent& Agents::Get(const std::string& profile_name) {
  if (const auto known = agents_.find(profile_name); known != agents_.end()) return known->second;
  const Profile& profile = config_.ProfileNamed(profile_name);
  Agent agent{.name = profile_name,
              .profile = profile,
              .resolved = {.model = profile.model,
                           .effort = profile.effort,
                           .env = secrets_.Resolve(profile_name, profile),
                           .options = profile.options,
                           .max_budget_usd = profile.max_budget_usd},
              .harness = Harness(context_.plugins.Get(profile.harness))};
  try {
    agent.probe = Probe(agent.harness, agent.resolved);
  } catch (const PluginError& error) {
    throw Refused(fmt::format("profile \"{}\" cannot run: {}", profile_name, error.what()),
                  error.hint());
  }
  CheckAgainstProbe(agent, config_.source);
  agent.launcher_enforces = CheckLauncher(context_.paths, profile.launcher, agent.resolved.env);
  const HarnessSession session = agent.harness.Begin(
      {.profile = agent.resolved, .permissions = {.may_edit = true, .may_run_commands = true}});
  const Strings& enforced = session.launch().enforces;
  agent.confines_itself = Has(enforced, sdk::restriction::kConfinedWrites);
  agent.ignores_budget = profile.max_budget_usd && !Has(enforced, sdk::restriction::kBudget);
  return agents_.emplace(profile_name, std::move(agent)).first->second;
}

// A probe starts the harness, so profiles that differ only in effort or budget share one.
sdk::Probe Agents::Probe(const Harness& harness, const sdk::Profile& profile) {
  const std::string key = sdk::Encode(Strings{harness.plugin().name(), profile.model,
                                              profile.options.text, sdk::Encode(profile.env)});
  if (!probes_.contains(key)) {
    // No run gets a forge's token, so a probe must not see one either, or count it as a sign-in.
    const WithheldVariables tokens(LoadForgeDefaults(context_.paths).token_variables);
    probes_.emplace(key, harness.Probe({.profile = profile, .check_sign_in = check_sign_in_}));
  }
  return probes_.at(key);
}

}  // namespace bottega
