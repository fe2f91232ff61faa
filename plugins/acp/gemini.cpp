#include <filesystem>

#include <bottega/agent_shell.hpp>

#include "known_agents.hpp"

namespace bottega::acp {
namespace {

constexpr const char* kGeminiPolicy = R"([[rule]]
toolName = ["invoke_agent", "enter_plan_mode", "web_fetch", "google_web_search"]
decision = "deny"
priority = 999
)";

}  // namespace

void PrepareGemini(const sdk::LaunchRequest& request, Orders& orders, sdk::Launch& launch) {
  const sdk::Profile& profile = request.profile;
  sdk::Append(launch.argv, {"--acp", "--approval-mode=default", "--extensions=none",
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
  sdk::UnsetInBash(sdk::WithTheirCopies(profile, launch.secret_env), "GEMINI_CLI", request, launch);
}

}  // namespace bottega::acp
