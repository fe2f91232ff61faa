#include <filesystem>

#include <bottega/agent_shell.hpp>
#include <bottega/commented_json.hpp>

#include "known_agents.hpp"

namespace bottega::acp {
namespace {

namespace fs = std::filesystem;
namespace json = boost::json;

void TurnOffMcpServersIn(const std::string& file, sdk::Launch& launch) {
  const json::value parsed = sdk::ParseCommentedJson(sdk::FileText(file));
  const sdk::JsonView config(&parsed);
  for (const std::string& name :
       (config["mcpServers"].exists() ? config["mcpServers"] : config).keys())
    launch.argv.push_back("--disable-mcp-server=" + name);
}

/// Where in `worktree` Copilot looks for hooks.
sdk::Strings HookFilesIn(const fs::path& worktree) {
  sdk::Strings names{".github/copilot/settings.json", ".github/copilot/settings.local.json",
                     ".claude/settings.json", ".claude/settings.local.json"};
  std::error_code missing;
  for (const fs::path& file : fs::recursive_directory_iterator(
           worktree / ".github/hooks", fs::directory_options::follow_directory_symlink, missing)) {
    if (file.extension() == ".json") names.push_back(file.lexically_relative(worktree));
  }
  return names;
}

/// What in a file bears on hooks. All of its text unless that is plain JSON, as parsers differ
/// on the rest.
json::value HooksIn(const std::string& file) {
  const json::value settings = sdk::FileJson(file);
  const std::string text = settings.is_object() ? "" : sdk::FileText(file);
  if (!text.empty()) return json::string(text);
  json::object hooks;
  for (const char* key : {"hooks", "disableAllHooks", "enabledPlugins", "extraKnownMarketplaces"}) {
    if (sdk::JsonView(&settings)[key].exists()) hooks[key] = settings.at(key);
  }
  return hooks;
}

// Copilot runs a project's hooks in every role, and over this protocol no setting stops it. One
// that an implementer left could give the reviewer's verdict.
void RequireUsersOwnHooks(const sdk::LaunchRequest& request) {
  for (const std::string& name : HookFilesIn(request.worktree)) {
    const json::value hooks = HooksIn(request.worktree + "/" + name);
    if (hooks == json::object() || hooks == HooksIn(request.checkout + "/" + name)) continue;
    throw sdk::Error(
        BOTTEGA_INVALID,
        "Copilot would run the hooks in " + name + ", which is not as in your checkout",
        "if you trust those hooks, put them there too, from " + request.worktree +
            "; or give the role another agent");
  }
}

}  // namespace

void PrepareCopilot(const sdk::LaunchRequest& request, Orders& orders, sdk::Launch& launch) {
  const sdk::Profile& profile = request.profile;
  sdk::Append(launch.argv, {"--acp", "--no-auto-update", "--no-ask-user", "--disable-builtin-mcps",
                            "--excluded-tools=task,list_agents,read_agent,write_agent"});
  AddUnlessDefault("--model=", profile.model, launch);
  AddUnlessDefault("--reasoning-effort=", profile.effort, launch);
  for (const std::string& directory : request.permissions.writable_dirs)
    launch.argv.push_back("--add-dir=" + directory);
  orders.refusal_ends_turn = true;
  launch.unset_env.emplace_back("COPILOT_ALLOW_ALL");
  const std::string own = sdk::DirectoryOf(profile, "COPILOT_HOME", ".copilot");
  TurnOffMcpServersIn(own + "mcp-config.json", launch);
  if (!request.worktree.empty()) {
    RequireUsersOwnHooks(request);
    for (const char* file : {"/.mcp.json", "/.github/mcp.json"})
      TurnOffMcpServersIn(request.worktree + file, launch);
  }
  launch.state = {own, sdk::DirectoryOf(profile, "XDG_CACHE_HOME", ".cache") + "copilot/"};
  launch.secret_env = {"COPILOT_GITHUB_TOKEN", "COPILOT_PROVIDER_API_KEY",
                       "COPILOT_PROVIDER_BEARER_TOKEN", "COPILOT_PROVIDER_HEADERS"};
  for (const std::string& name : sdk::WithTheirCopies(profile, launch.secret_env))
    launch.argv.push_back("--secret-env-vars=" + name);
}

}  // namespace bottega::acp
