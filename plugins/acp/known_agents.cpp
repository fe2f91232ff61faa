#include "known_agents.hpp"

#include <filesystem>

#include <bottega/agent_shell.hpp>
#include <bottega/shell.hpp>

namespace bottega::acp {
namespace {

using sdk::Append;

constexpr const char* kGeminiPolicy = R"([[rule]]
toolName = ["invoke_agent", "enter_plan_mode", "web_fetch", "google_web_search"]
decision = "deny"
priority = 999
)";

void AddUnlessDefault(const char* flag, const std::string& value, sdk::Launch& launch) {
  if (value != kDefault) launch.argv.push_back(flag + value);
}

void HideKeysFromGeminisShell(const sdk::LaunchRequest& request, sdk::Launch& launch) {
  sdk::Strings keys = sdk::WithTheirCopies(request.profile, launch.secret_env);
  keys.emplace_back("BASH_ENV");
  // Gemini sets this one. Until then, a launcher or a shim that is a bash script needs the keys.
  launch.unset_env.emplace_back("GEMINI_CLI");
  launch.files["hide-keys.sh"] =
      "[ -z \"${GEMINI_CLI-}\" ] || unset " + sdk::ShellLine(keys) + "\n";
  launch.env["BASH_ENV"] = request.private_dir + "/hide-keys.sh";
}

void PrepareGemini(const sdk::LaunchRequest& request, Orders& orders, sdk::Launch& launch) {
  const sdk::Profile& profile = request.profile;
  Append(launch.argv, {"--acp", "--approval-mode=default", "--extensions=none",
                       "--allowed-mcp-server-names=none"});
  AddUnlessDefault("--model=", profile.model, launch);
  for (const std::string& directory : request.permissions.writable_dirs)
    launch.argv.push_back("--include-directories=" + directory);
  // Trust would load the worktree's hooks and settings, which an implementer can write. Without it,
  // Gemini does not read the project's instructions either.
  launch.env["GEMINI_CLI_TRUST_WORKSPACE"] = "false";
  orders.instruction_files = {"GEMINI.md", "AGENTS.md", "CLAUDE.md"};
  const std::string own = sdk::DirectoryOf(profile, "GEMINI_CLI_HOME", ".") + ".gemini/";
  launch.state = {own};
  launch.secret_env = {"GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_CLOUD_ACCESS_TOKEN"};
  if (request.private_dir.empty()) return;
  launch.files["policy.toml"] = kGeminiPolicy;
  launch.argv.push_back("--policy=" + request.private_dir + "/policy.toml");
  // The flag would otherwise replace the user's own.
  if (std::filesystem::is_directory(own + "policies"))
    launch.argv.push_back("--policy=" + own + "policies");
  HideKeysFromGeminisShell(request, launch);
}

void PrepareCopilot(const sdk::LaunchRequest& request, Orders& orders, sdk::Launch& launch) {
  const sdk::Profile& profile = request.profile;
  Append(launch.argv, {"--acp", "--no-auto-update", "--no-ask-user", "--disable-builtin-mcps",
                       "--excluded-tools=task,list_agents,read_agent,write_agent"});
  AddUnlessDefault("--model=", profile.model, launch);
  AddUnlessDefault("--reasoning-effort=", profile.effort, launch);
  for (const std::string& directory : request.permissions.writable_dirs)
    launch.argv.push_back("--add-dir=" + directory);
  orders.refusal_ends_turn = true;
  launch.unset_env.emplace_back("COPILOT_ALLOW_ALL");
  launch.state = {sdk::DirectoryOf(profile, "COPILOT_HOME", ".copilot"),
                  sdk::DirectoryOf(profile, "XDG_CACHE_HOME", ".cache") + "copilot/"};
  launch.secret_env = {"COPILOT_GITHUB_TOKEN", "COPILOT_PROVIDER_API_KEY",
                       "COPILOT_PROVIDER_BEARER_TOKEN", "COPILOT_PROVIDER_HEADERS"};
  for (const std::string& name : sdk::WithTheirCopies(profile, launch.secret_env))
    launch.argv.push_back("--secret-env-vars=" + name);
}

}  // namespace

const KnownAgent* FindKnownAgent(const std::string& name) {
  static const std::vector<KnownAgent> agents{
      {.name = "gemini",
       .package = "@google/gemini-cli",
       .tested_version = "0.72.0",
       .sign_in_hint = "run gemini once and sign in, or set GEMINI_API_KEY",
       .efforts = {kDefault},
       .prepare = PrepareGemini},
      {.name = "copilot",
       .package = "@github/copilot",
       .tested_version = "1.0.102",
       .sign_in_hint = "copilot login",
       .efforts = {kDefault, "none", "minimal", "low", "medium", "high", "xhigh", "max"},
       .speaks_as_model = true,
       .prepare = PrepareCopilot}};
  if (name.empty()) return nullptr;
  const auto found = std::ranges::find(agents, name, &KnownAgent::name);
  if (found != agents.end()) return &*found;
  throw sdk::Error(
      BOTTEGA_INVALID, "\"options.agent\" cannot be \"" + name + '"',
      R"(use "gemini" or "copilot"; for any other, give "program" and "args" instead)");
}

}  // namespace bottega::acp
