#include "settings.hpp"

#include <array>
#include <filesystem>

#include <bottega/profile.hpp>

#include "path_rule.hpp"

namespace bottega::claude {
namespace {

namespace json = boost::json;

constexpr std::array kProjectFiles{"/.claude/settings.json", "/.claude/settings.local.json"};

std::filesystem::path ManagedPath(const char* name) {
  return std::filesystem::path("/etc/claude-code") / name;
}

json::object ReadSettings(const std::string& file) {
  const json::value settings = sdk::FileJson(file);
  return settings.is_object() ? settings.get_object() : json::object();
}

sdk::Strings RulesIn(const std::string& file, const std::string& list) {
  const json::value settings = ReadSettings(file);
  boost::system::error_code error;
  const json::value* found = settings.find_pointer("/permissions/" + list, error);
  if (found == nullptr || !found->is_array()) return {};
  sdk::Strings rules;
  for (const json::value& rule : found->get_array()) {
    if (rule.is_string()) rules.emplace_back(rule.get_string());
  }
  return rules;
}

}  // namespace

std::string UsersDirectory(const sdk::Profile& profile) {
  return DirectoryOf(profile, "CLAUDE_CONFIG_DIR", ".claude");
}

void CarryOverSignIn(const sdk::Profile& profile, json::object& settings, sdk::Launch& launch) {
  json::object user = ReadSettings(UsersDirectory(profile) + "settings.json");
  for (const char* key : {"apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh",
                          "forceLoginMethod", "forceLoginOrgUUID", "modelOverrides"}) {
    if (user.contains(key)) settings[key] = user[key];
  }
  if (!user["env"].is_object()) return;
  for (const auto& entry : user["env"].get_object()) {
    const json::value& value = entry.value();
    launch.env[entry.key()] =
        value.is_string() ? std::string(value.get_string()) : json::serialize(value);
  }
}

json::array DenyRules(const sdk::LaunchRequest& request) {
  json::array rules;
  const std::string users = UsersDirectory(request.profile);
  for (const std::string& rule : RulesIn(users + "settings.json", "deny"))
    rules.emplace_back(Anchored(rule, users));
  if (request.checkout.empty()) return rules;
  for (const char* file : kProjectFiles) {
    for (const std::string& rule : RulesIn(request.checkout + file, "deny")) {
      rules.emplace_back(Anchored(rule, request.worktree));
      // An agent that misses an ignored file in the worktree looks for it in the checkout.
      if (const auto moved = MovedTo(rule, request.checkout)) rules.emplace_back(*moved);
    }
  }
  return rules;
}

json::object PluginsTurnedOff(const sdk::Strings& directories) {
  json::object plugins;
  for (const std::string& directory : directories) {
    for (const char* file : kProjectFiles) {
      const json::value enabled = ReadSettings(directory + file)["enabledPlugins"];
      if (!enabled.is_object()) continue;
      for (const auto& plugin : enabled.get_object()) plugins[plugin.key()] = false;
    }
  }
  return plugins;
}

bool HasManagedMcpServers() {
  std::error_code unreadable;
  return std::filesystem::exists(ManagedPath("managed-mcp.json"), unreadable);
}

std::string PolicyAgainstCommands() {
  sdk::Strings files{ManagedPath("managed-settings.json")};
  std::error_code missing;
  for (const auto& entry :
       std::filesystem::directory_iterator(ManagedPath("managed-settings.d"), missing))
    files.push_back(entry.path());
  std::string policy;
  for (const std::string& file : files) {
    const auto is_for_commands = [](const std::string& rule) { return rule.starts_with("Bash"); };
    if (std::ranges::any_of(RulesIn(file, "allow"), is_for_commands)) return {};
    if (ReadSettings(file)["allowManagedPermissionRulesOnly"] == true) policy = file;
  }
  return policy;
}

}  // namespace bottega::claude
