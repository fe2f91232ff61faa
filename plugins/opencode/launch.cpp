#include "launch.hpp"

#include <bottega/agent_shell.hpp>
#include <bottega/plugin.hpp>
#include <bottega/profile.hpp>

#include "config.hpp"
#include "endpoint.hpp"
#include "keys.hpp"
#include "names.hpp"
#include "project.hpp"
#include "rules.hpp"

namespace bottega::opencode {
namespace {

namespace json = boost::json;
using sdk::Append;
using sdk::Strings;

json::object& SectionOf(json::object& config, const char* key) {
  json::value& section = config[key];
  return section.is_object() ? section.get_object() : section.emplace_object();
}

/// No role has their tools, and a server would get the keys and could write in the worktree.
void TurnOffMcpServers(const sdk::Profile& profile, json::object& config) {
  json::object users = UsersConfig(profile);
  for (const auto& server : SectionOf(users, "mcp"))
    Overlay(SectionOf(config, "mcp"), {{server.key(), {{"enabled", false}}}});
}

json::object ConfigFor(const sdk::LaunchRequest& request) {
  json::object config = ConfigWithProject(request);
  SectionOf(config, "agent")[kOwnName] =
      json::object{{"mode", "primary"}, {"disable", false}, {"permission", RulesFor(request)}};
  config["snapshot"] = false;  // bottega takes its own.
  config["share"] = "disabled";
  config["shell"] = "bash";  // The keys are hidden through its BASH_ENV.
  TurnOffMcpServers(request.profile, config);
  return config;
}

sdk::Variables BehaviourFor(const sdk::LaunchRequest& request) {
  sdk::Variables variables = Switches();
  // opencode tells the agent to keep its temporary files there, so it has to be open to the agent.
  variables["TMPDIR"] = request.private_dir;
  if (request.command_timeout_seconds > 0) {
    variables["OPENCODE_EXPERIMENTAL_BASH_DEFAULT_TIMEOUT_MS"] =
        std::to_string(request.command_timeout_seconds) + "000";
  }
  return variables;
}

Strings StateOf(const sdk::Profile& profile) {
  return {DirectoryOf(profile, "XDG_DATA_HOME", ".local/share") + "opencode/",
          DirectoryOf(profile, "XDG_STATE_HOME", ".local/state") + "opencode/",
          DirectoryOf(profile, "XDG_CACHE_HOME", ".cache") + "opencode/",
          DirectoryOf(profile, "XDG_CONFIG_HOME", ".config") + "opencode/"};
}

}  // namespace

sdk::Variables Switches() {
  // opencode writes into a project's opencode.json and .opencode/, which would count as the agent's
  // edits. Through them an implementer could also set the reviewer's rules.
  return {{"OPENCODE_DISABLE_PROJECT_CONFIG", "1"}, {"OPENCODE_DISABLE_AUTOUPDATE", "1"}};
}

sdk::Launch LaunchFor(const sdk::LaunchRequest& request) {
  const sdk::Profile& profile = request.profile;
  const auto options = sdk::OptionsOf<Options>(profile);
  // --auto answers where the user's rules would ask, since a refusal ends the run. A title saves
  // the request, to another model, that would make one up.
  sdk::Launch launch{.argv = {options.program, "run", "--format", "json", "--agent", kOwnName,
                              "--auto", "--title", kOwnName},
                     .env = BehaviourFor(request),
                     .secret_env = CredentialVariables(profile),
                     .enforces = EnforcedBy(request.permissions),
                     .state = StateOf(profile)};
  json::object config = ConfigFor(request);
  std::string model = profile.model;
  if (const auto endpoint = EndpointOf(profile)) {
    SectionOf(config, "provider")[kOwnName] = ProviderFor(*endpoint, profile);
    config["enabled_providers"] = json::array{kOwnName};
    model = kOwnName + ("/" + ModelName(model).id);
    launch.unset_env = launch.secret_env;
  }
  sdk::SkipStartupFiles(request, launch);
  HideKeysFromBash(request, launch);
  launch.env[kConfigVariable] = json::serialize(config);
  Append(launch.argv, {"--model", model});
  if (profile.effort != kDefaultEffort) Append(launch.argv, {"--variant", profile.effort});
  Append(launch.argv, options.args);
  return launch;
}

}  // namespace bottega::opencode
