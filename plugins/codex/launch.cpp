#include "launch.hpp"

#include <bottega/agent_shell.hpp>
#include <bottega/profile.hpp>

#include "config.hpp"
#include "sandbox_check.hpp"

namespace bottega::codex {
namespace {

using sdk::Append;
using sdk::Strings;

constexpr const char* kEndpoint = "OPENAI_BASE_URL";
constexpr const char* kKey = "OPENAI_API_KEY";

/// A JSON string is also a TOML one.
std::string Toml(const std::string& text) { return sdk::Encode(text); }

Strings SandboxFlags(const sdk::Permissions& permissions, const Options& options) {
  if (permissions.may_edit || permissions.may_run_commands) {
    Strings flags{"-s", "workspace-write"};
    // Each key is set, since config.toml would supply any that is not.
    for (const std::string setting :
         {"writable_roots=[]", "exclude_slash_tmp=true",
          options.network ? "network_access=true" : "network_access=false"}) {
      Append(flags, {"-c", "sandbox_workspace_write." + setting});
    }
    for (const std::string& directory : permissions.writable_dirs)
      Append(flags, {"--add-dir", directory});
    for (const std::string& directory : options.writable) Append(flags, {"--add-dir", directory});
    return flags;
  }
  if (permissions.writable_dirs.empty()) return {"-s", "read-only"};
  // The read-only sandbox ignores --add-dir; only a permission profile opens one directory.
  std::string filesystem = R"(":root"="read",":tmpdir"="write")";
  for (const std::string& directory : permissions.writable_dirs) {
    filesystem.append(",").append(Toml(directory)).append(R"(="write")");
  }
  return {"-c", R"(default_permissions="bottega")", "-c",
          "permissions.bottega.filesystem={" + filesystem + "}"};
}

void SetBehaviour(sdk::Launch& launch) {
  launch.argv.emplace_back("--ignore-rules");
  Append(launch.argv, FeaturesTurnedOff());
  Append(launch.argv, {"-c", R"(project_doc_fallback_filenames=["CLAUDE.md"])"});
}

/// These tools act outside the sandbox, or are other agents.
void WithholdTools(const Strings& mcp_servers, sdk::Launch& launch) {
  Append(launch.argv, {"-c", "agents.enabled=false"});
  if (mcp_servers.empty()) return;
  std::string table;
  for (const std::string& name : mcp_servers)
    table.append(table.empty() ? "" : ",").append(Toml(name)).append("={enabled=false}");
  Append(launch.argv, {"-c", "mcp_servers={" + table + "}"});
}

/// `set` adds to the user's policy, where a list of names to exclude would replace theirs.
void SetInShell(const std::string& name, const std::string& value, sdk::Launch& launch) {
  Append(launch.argv, {"-c", "shell_environment_policy.set." + name + "=" + Toml(value)});
}

void HideKeysFromShell(const sdk::LaunchRequest& request, const Options& options,
                       sdk::Launch& launch) {
  const sdk::Profile& profile = request.profile;
  Strings keys = launch.secret_env;
  Append(keys, ProviderVariables(profile, options.args));
  const std::string loaded_by_codex = sdk::FileText(HomeOf(profile) + ".env");
  for (const std::string& name : sdk::WithTheirCopies(profile, keys)) {
    // An empty variable where there was none would keep a project from loading its own value.
    if (VariableOf(profile, name).empty() && loaded_by_codex.find(name) == std::string::npos)
      continue;
    SetInShell(name, "", launch);
  }
}

/// A login shell would also reset PATH.
void UsePlainShell(const sdk::LaunchRequest& request, sdk::Launch& launch) {
  Append(launch.argv, {"-c", "allow_login_shell=false"});
  sdk::SkipStartupFiles(request, launch);
}

/// A provider of its own is sent only the key that it names, and never the user's login.
void UseOwnEndpoint(const sdk::Profile& profile, sdk::Launch& launch) {
  std::string provider =
      R"(name="bottega",wire_api="responses",base_url=)" + Toml(profile.env.at(kEndpoint));
  if (profile.env.contains(kKey)) provider += ",env_key=" + Toml(kKey);
  Append(launch.argv,
         {"-c", R"(model_provider="bottega")", "-c", "model_providers.bottega={" + provider + "}"});
  Append(launch.unset_env, launch.secret_env);
}

Strings Enforced(const sdk::Permissions& permissions, bool network) {
  Strings enforced{sdk::restriction::kConfinedWrites};
  if (!permissions.may_edit && !permissions.may_run_commands)
    enforced.emplace_back(sdk::restriction::kNoEdits);
  if (!network) enforced.emplace_back(sdk::restriction::kNoPush);
  return enforced;
}

}  // namespace

Strings FeaturesTurnedOff() {
  Strings flags;
  // "apps" are the connectors of a ChatGPT account. Plugins bring connectors and MCP servers. A
  // snapshot of the shell would hold what the user's start-up files export.
  for (const char* feature :
       {"apps", "plugins", "multi_agent_v2", "shell_snapshot", "unbounded_connection_retries"})
    Append(flags, {"--disable", feature});
  return flags;
}

bool HasOwnEndpoint(const sdk::Profile& profile) { return profile.env.contains(kEndpoint); }

sdk::Launch LaunchFor(const sdk::Host& host, const sdk::LaunchRequest& request) {
  const sdk::Profile& profile = request.profile;
  const auto options = sdk::OptionsOf<Options>(profile);
  // The user's config.toml is loaded, since it may hold the provider that signs them in. The flags
  // here override its sandbox and approvals.
  sdk::Launch launch{
      .argv = {options.program, "exec", "--json", "-m", profile.model, "-c",
               "model_reasoning_effort=" + Toml(profile.effort), "-c",
               R"(approval_policy="never")"},
      // The sandbox leaves $TMPDIR writable, so it must not be one that holds a checkout.
      .env = {{"TMPDIR", request.private_dir}},
      .secret_env = {kKey, "CODEX_API_KEY", "CODEX_ACCESS_TOKEN"},
      .enforces = Enforced(request.permissions, options.network),
      .state = {HomeOf(profile)}};
  SetBehaviour(launch);
  WithholdTools(McpServers(host, options.program, request), launch);
  UsePlainShell(request, launch);
  HideKeysFromShell(request, options, launch);
  // Go does not even build without a cache that it can write.
  if (!profile.env.contains("GOCACHE")) launch.env["GOCACHE"] = request.private_dir + "/go-build";
  Append(launch.argv, SandboxFlags(request.permissions, options));
  if (HasOwnEndpoint(profile)) UseOwnEndpoint(profile, launch);
  Append(launch.argv, options.args);
  launch.argv.emplace_back("-");
  TrySandboxFirst(request.private_dir, launch);
  return launch;
}

}  // namespace bottega::codex
