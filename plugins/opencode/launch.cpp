#include "launch.hpp"

#include <filesystem>
#include <locale>

#include <bottega/plugin.hpp>
#include <bottega/profile.hpp>

#include "endpoint.hpp"
#include "names.hpp"
#include "rules.hpp"

namespace bottega::opencode {
namespace {

namespace json = boost::json;
using sdk::Append;
using sdk::Strings;

constexpr const char* kConfigVariable = "OPENCODE_CONFIG_CONTENT";

Strings CredentialVariables(const sdk::Profile& profile) {
  // Most of opencode's many providers name their key in this way.
  std::string usual = ModelName(profile.model).provider + "_API_KEY";
  for (char& letter : usual) {
    letter = letter == '-' ? '_' : std::toupper(letter, std::locale::classic());
  }
  return {usual,
          "ANTHROPIC_API_KEY",
          "ANTHROPIC_AUTH_TOKEN",
          "OPENAI_API_KEY",
          "GEMINI_API_KEY",
          "GOOGLE_GENERATIVE_AI_API_KEY",
          "AWS_BEARER_TOKEN_BEDROCK",
          "OPENCODE_API_KEY",
          "OPENCODE_AUTH_CONTENT"};
}

json::object& SectionOf(json::object& config, const char* key) {
  json::value& section = config[key];
  return section.is_object() ? section.get_object() : section.emplace_object();
}

/// Without the project's configuration, opencode does not look for its instructions either.
void AddInstructions(const std::filesystem::path& worktree, json::object& config) {
  for (const char* name : {"AGENTS.md", "CLAUDE.md"}) {
    if (!is_regular_file(worktree / name)) continue;
    json::value& files = config["instructions"];
    if (!files.is_array()) files.emplace_array();
    files.get_array().emplace_back((worktree / name).string());
    return;
  }
}

json::object ConfigFor(const sdk::LaunchRequest& request) {
  json::object config = InheritedConfig(request.profile);
  SectionOf(config, "agent")[kOwnName] =
      json::object{{"mode", "primary"}, {"disable", false}, {"permission", RulesFor(request)}};
  config["snapshot"] = false;  // bottega takes its own.
  config["share"] = "disabled";
  AddInstructions(request.worktree, config);
  return config;
}

sdk::Variables BehaviourFor(const sdk::LaunchRequest& request) {
  sdk::Variables variables = Switches();
  // opencode tells the agent to keep its temporary files there, so it has to be open to the agent.
  variables["TMPDIR"] = request.private_dir;
  // A top-level `bash -c` may read ~/.bashrc, which could export the forge tokens again.
  variables["SHLVL"] = "1";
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

json::object InheritedConfig(const sdk::Profile& profile) {
  const std::string variable = kConfigVariable;
  const std::string hint = "put those settings in a file, and name it in OPENCODE_CONFIG";
  if (profile.env.contains(variable)) {
    throw sdk::Error(BOTTEGA_INVALID,
                     "it sets " + variable + ", which would replace the rules of each role", hint);
  }
  const std::string text = sdk::VariableOf(profile, variable);
  if (text.empty()) return {};
  json::parse_options with_comments = sdk::LenientParsing();
  with_comments.allow_comments = true;
  with_comments.allow_trailing_commas = true;
  json::error_code error;
  const json::value config = json::parse(text, error, {}, with_comments);
  if (config.is_object()) return config.get_object();
  throw sdk::Error(BOTTEGA_INVALID, variable + " is not a JSON object", hint);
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
  launch.env[kConfigVariable] = json::serialize(config);
  Append(launch.argv, {"--model", model});
  if (profile.effort != kDefaultEffort) Append(launch.argv, {"--variant", profile.effort});
  Append(launch.argv, options.args);
  return launch;
}

}  // namespace bottega::opencode
