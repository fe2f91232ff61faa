#include "launch.hpp"

#include <filesystem>

#include <bottega/plugin.hpp>
#include <bottega/profile.hpp>
#include <bottega/shell.hpp>

namespace bottega::claude {
namespace {

namespace json = boost::json;
using sdk::Append;
using sdk::Strings;

Strings CredentialVariables() {
  return {"ANTHROPIC_API_KEY",        "ANTHROPIC_AUTH_TOKEN",     "CLAUDE_CODE_OAUTH_TOKEN",
          "ANTHROPIC_CUSTOM_HEADERS", "AWS_BEARER_TOKEN_BEDROCK", "ANTHROPIC_FOUNDRY_API_KEY"};
}

std::string UsersDirectory(const sdk::Profile& profile) {
  return DirectoryOf(profile, "CLAUDE_CONFIG_DIR", ".claude");
}

json::object ReadUserSettings(const sdk::Profile& profile) {
  const std::string text = sdk::FileText(UsersDirectory(profile) + "settings.json");
  json::error_code error;
  // From the first brace, which passes over a byte-order mark.
  const json::value settings =
      json::parse(text.substr(std::min(text.find('{'), text.size())), error);
  return settings.is_object() ? settings.get_object() : json::object();
}

/// The user's settings are not loaded, since their hooks and allow rules would widen every role.
/// What signs the user in, and what they deny, is carried over instead.
void CarryOverUserSettings(const sdk::Profile& profile, json::object& settings,
                           sdk::Launch& launch) {
  json::object user = ReadUserSettings(profile);
  if (json::object* permissions = user["permissions"].if_object()) {
    if ((*permissions)["deny"].is_array())
      settings["permissions"] = {{"deny", (*permissions)["deny"]}};
  }
  if (HasOwnEndpoint(profile)) return;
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

void WithholdUsersCredentials(const sdk::LaunchRequest& request, sdk::Launch& launch) {
  Append(launch.unset_env, CredentialVariables());
  Append(launch.unset_env,
         {"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"});
  // The stored subscription login would otherwise be sent to the other endpoint.
  launch.env["CLAUDE_CONFIG_DIR"] = request.private_dir + "/home";
}

void AddGuard(const Strings& guard, json::object& settings) {
  if (guard.empty()) return;
  // A hook blocks only with exit 2, so any other failure is turned into that.
  const json::object hook{{"type", "command"}, {"command", sdk::ShellLine(guard) + " || exit 2"}};
  const json::object rule{{"matcher", "Write|Edit|NotebookEdit"}, {"hooks", json::array{hook}}};
  settings["disableAllHooks"] = false;
  settings["hooks"] = json::object{{"PreToolUse", json::array{rule}}};
}

Strings RoleFlags(const sdk::Permissions& permissions) {
  Strings flags =
      permissions.may_edit
          ? Strings{"--permission-mode", "acceptEdits", "--tools", "Read,Grep,Glob,Bash,Edit,Write"}
          : Strings{"--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob,Bash"};
  if (permissions.may_run_commands) {
    Append(flags, {"--allowedTools", "Bash"});
  } else {
    for (const Strings& command : permissions.allowed_commands) {
      Append(flags, {"--allowedTools", "Bash(" + sdk::ShellLine(command) + " *)"});
    }
  }
  std::string denied = "Bash(git push *),Bash(git * push *),Bash(gh *)";
  if (!permissions.may_edit) denied += ",Bash(git commit *),Bash(git * commit *)";
  Append(flags, {"--disallowedTools", denied});
  for (const std::string& directory : permissions.writable_dirs)
    Append(flags, {"--add-dir", directory});
  return flags;
}

/// Claude Code reads CLAUDE.md by itself. A project that has only AGENTS.md gets that instead.
Strings InstructionFlags(const std::filesystem::path& worktree) {
  const bool has_own = exists(worktree / "CLAUDE.md") || exists(worktree / ".claude/CLAUDE.md");
  if (has_own || !is_regular_file(worktree / "AGENTS.md")) return {};
  return {"--append-system-prompt-file", worktree / "AGENTS.md"};
}

void SetBehaviour(const sdk::LaunchRequest& request, sdk::Launch& launch) {
  launch.env["CLAUDE_CODE_DISABLE_BACKGROUND_TASKS"] = "1";
  // Its memory is keyed on the main checkout, so a reviewer would read the implementer's.
  launch.env["CLAUDE_CODE_DISABLE_AUTO_MEMORY"] = "1";
  // With --add-dir on the worktree, this brings back the CLAUDE.md that --setting-sources drops.
  launch.env["CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD"] = "1";
  launch.env["CLAUDE_CODE_EFFORT_LEVEL"] = request.profile.effort;  // It overrides --effort.
  // A top-level `bash -c` may read ~/.bashrc, which could export the forge tokens again.
  launch.env["SHLVL"] = "1";
  if (request.command_timeout_seconds > 0) {
    const std::string milliseconds = std::to_string(request.command_timeout_seconds) + "000";
    launch.env["BASH_DEFAULT_TIMEOUT_MS"] = milliseconds;
    launch.env["BASH_MAX_TIMEOUT_MS"] = milliseconds;
  }
  launch.unset_env.emplace_back("CLAUDECODE");
}

}  // namespace

bool HasOwnEndpoint(const sdk::Profile& profile) {
  return std::ranges::any_of(profile.env, [](const auto& variable) {
    return variable.first.starts_with("ANTHROPIC_") && variable.first.ends_with("BASE_URL");
  });
}

sdk::Launch LaunchFor(const sdk::LaunchRequest& request) {
  const sdk::Profile& profile = request.profile;
  const auto options = sdk::OptionsOf<Options>(profile);
  sdk::Launch launch{
      .argv = {options.program, "-p", "--output-format", "stream-json", "--verbose", "--model",
               profile.model, "--effort", profile.effort, "--setting-sources", "", "--settings",
               request.private_dir + "/settings.json", "--strict-mcp-config",
               "--disable-slash-commands", "--add-dir", request.worktree},
      .secret_env = CredentialVariables()};
  Append(launch.argv, InstructionFlags(request.worktree));
  Append(launch.argv, RoleFlags(request.permissions));
  if (profile.max_budget_usd) {
    Append(launch.argv, {"--max-budget-usd", std::to_string(*profile.max_budget_usd)});
    launch.enforces.emplace_back(sdk::restriction::kBudget);
  }
  Append(launch.argv, options.args);

  json::object settings;
  CarryOverUserSettings(profile, settings, launch);
  if (HasOwnEndpoint(profile)) {
    WithholdUsersCredentials(request, launch);
  } else {
    launch.state = {UsersDirectory(profile), VariableOf(profile, "HOME") + "/.claude.json"};
  }
  AddGuard(request.guard, settings);
  SetBehaviour(request, launch);
  launch.files["settings.json"] = json::serialize(settings);

  // A shell that may run anything may also write anywhere.
  if (!request.permissions.may_run_commands) {
    Append(launch.enforces, {sdk::restriction::kConfinedWrites, sdk::restriction::kNoPush});
    if (!request.permissions.may_edit) launch.enforces.emplace_back(sdk::restriction::kNoEdits);
  }
  return launch;
}

}  // namespace bottega::claude
