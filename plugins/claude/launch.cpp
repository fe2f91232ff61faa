#include "launch.hpp"

#include <bottega/agent_shell.hpp>
#include <bottega/profile.hpp>
#include <bottega/shell.hpp>

#include "instructions.hpp"
#include "settings.hpp"

namespace bottega::claude {
namespace {

namespace json = boost::json;
using sdk::Append;
using sdk::Strings;

constexpr const char* kEnvFile = "CLAUDE_ENV_FILE";

Strings CredentialVariables() {
  return {"ANTHROPIC_API_KEY",        "ANTHROPIC_AUTH_TOKEN",     "CLAUDE_CODE_OAUTH_TOKEN",
          "ANTHROPIC_CUSTOM_HEADERS", "AWS_BEARER_TOKEN_BEDROCK", "ANTHROPIC_FOUNDRY_API_KEY"};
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

/// Claude Code asks before it writes .npmrc, .husky/ and the like, and in a run nobody answers. The
/// guard and the deny rules come before this. Not for commands: there it also asks before `rm -rf
/// ~`.
void AllowSensitiveFiles(json::object& settings) {
  constexpr const char* kYes =
      R"({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}})";
  const json::object hook{{"type", "command"}, {"command", sdk::ShellLine({"echo", kYes})}};
  const json::object rule{{"matcher", "Write|Edit"}, {"hooks", json::array{hook}}};
  settings.at("hooks").as_object()["PermissionRequest"] = json::array{rule};
}

Strings RoleFlags(const sdk::Permissions& permissions) {
  Strings flags = permissions.may_edit ? Strings{"--permission-mode", "acceptEdits", "--tools",
                                                 "Read,Grep,Glob,Bash,Skill,Edit,Write"}
                                       : Strings{"--permission-mode", "dontAsk", "--tools",
                                                 "Read,Grep,Glob,Bash,Skill"};
  if (permissions.may_run_commands) {
    Append(flags, {"--allowedTools", "Bash"});
  } else {
    for (const Strings& command : permissions.allowed_commands) {
      Append(flags, {"--allowedTools", "Bash(" + sdk::ShellLine(command) + " *)"});
    }
  }
  std::string denied =
      "Bash(git push *),Bash(git -C * push *),Bash(git -c * push *),Bash(gh *),mcp__*";
  if (!permissions.may_edit)
    denied += ",Bash(git commit *),Bash(git -C * commit *),Bash(git -c * commit *)";
  Append(flags, {"--disallowedTools", denied});
  for (const std::string& directory : permissions.writable_dirs)
    Append(flags, {"--add-dir", directory});
  return flags;
}

/// Claude Code runs CLAUDE_ENV_FILE before each command.
void HideKeysFromShell(const sdk::LaunchRequest& request, sdk::Launch& launch) {
  std::string script;
  const std::string users = launch.env.contains(kEnvFile) ? launch.env.at(kEnvFile)
                                                          : VariableOf(request.profile, kEnvFile);
  if (!users.empty()) script = sdk::FileText(users) + "\n";
  const Strings keys = sdk::WithTheirCopies(request.profile, CredentialVariables());
  launch.files["hide-keys.sh"] = script + "unset " + sdk::ShellLine(keys) + "\n";
  launch.env[kEnvFile] = request.private_dir + "/hide-keys.sh";
}

void SetBehaviour(const sdk::LaunchRequest& request, sdk::Launch& launch) {
  launch.env["CLAUDE_CODE_DISABLE_BACKGROUND_TASKS"] = "1";
  // Its memory is keyed on the main checkout, so a reviewer would read the implementer's.
  launch.env["CLAUDE_CODE_DISABLE_AUTO_MEMORY"] = "1";
  // A prompt quotes issues and logs, and an @path in one would be replaced with that file.
  launch.env["CLAUDE_CODE_DISABLE_FILE_MENTIONS"] = "1";
  launch.env["CLAUDE_CODE_EFFORT_LEVEL"] = request.profile.effort;  // It overrides --effort.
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

sdk::Launch LaunchFor(const sdk::Host& host, const sdk::LaunchRequest& request) {
  const sdk::Profile& profile = request.profile;
  const auto options = sdk::OptionsOf<Options>(profile);
  sdk::Launch launch{.argv = {options.program, "-p", "--output-format", "stream-json", "--verbose",
                              "--model", profile.model, "--effort", profile.effort, "--settings",
                              request.private_dir + "/settings.json"},
                     .secret_env = CredentialVariables()};
  // An organization's list of servers rules out all others itself, and forbids the flag.
  if (!HasManagedMcpServers()) launch.argv.emplace_back("--strict-mcp-config");
  const Strings skill_directories = SkillDirectories(host, request.worktree);
  // An added directory brings the plugins that its settings enable, and they bring hooks.
  json::object settings{{"enabledPlugins", PluginsTurnedOff(skill_directories)},
                        {"permissions", json::object{{"deny", DenyRules(request)}}}};
  AddProjectInstructions(request, skill_directories, launch);
  AddPersonalInstructions(profile, settings, launch);
  Append(launch.argv, RoleFlags(request.permissions));
  if (profile.max_budget_usd) {
    Append(launch.argv, {"--max-budget-usd", std::to_string(*profile.max_budget_usd)});
    launch.enforces.emplace_back(sdk::restriction::kBudget);
  }
  Append(launch.argv, options.args);

  if (HasOwnEndpoint(profile)) {
    WithholdUsersCredentials(request, launch);
  } else {
    CarryOverSignIn(profile, settings, launch);
    // Not ~/.claude.json. In a read-only home Claude Code would rewrite that file in place and
    // without its lock, so two agents could damage it. It does without.
    launch.state = {UsersDirectory(profile)};
  }
  AddGuard(request.guard, settings);
  const sdk::Permissions& permissions = request.permissions;
  if (permissions.may_edit && !request.guard.empty()) AllowSensitiveFiles(settings);
  SetBehaviour(request, launch);
  sdk::SkipStartupFiles(request, launch);
  HideKeysFromShell(request, launch);
  launch.files["settings.json"] = json::serialize(settings);

  // A shell that may run anything may also write anywhere.
  if (!permissions.may_run_commands) {
    Append(launch.enforces, {sdk::restriction::kConfinedWrites, sdk::restriction::kNoPush});
    if (!permissions.may_edit) launch.enforces.emplace_back(sdk::restriction::kNoEdits);
  }
  return launch;
}

}  // namespace bottega::claude
