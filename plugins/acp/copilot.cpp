#include <filesystem>

#include <bottega/agent_shell.hpp>

#include "known_agents.hpp"

namespace bottega::acp {
namespace {

void TurnOffMcpServersIn(const std::string& file, sdk::Launch& launch) {
  const std::string text = sdk::FileText(file);
  const auto parser = std::make_unique<sdk::JsonLines>();
  // From the first brace, which passes over a byte-order mark.
  const sdk::JsonView config = parser->Parse(text.substr(std::min(text.find('{'), text.size())));
  for (const std::string& name :
       (config["mcpServers"].exists() ? config["mcpServers"] : config).keys())
    launch.argv.push_back("--disable-mcp-server=" + name);
}

// Copilot runs a project's hooks in every role, and over this protocol no setting stops it. One
// that an implementer left could give the reviewer's verdict.
void RequireUsersOwnHooks(const sdk::LaunchRequest& request) {
  namespace fs = std::filesystem;
  for (const char* folder : {".github/hooks", ".github/copilot", ".claude"}) {
    std::error_code missing;
    for (const fs::path& file :
         fs::recursive_directory_iterator(fs::path(request.worktree) / folder, missing)) {
      const std::string text = file.extension() == ".json" ? sdk::FileText(file) : "";
      const std::string name = file.lexically_relative(request.worktree);
      if (text.find("hooks") == std::string::npos) continue;
      if (text == sdk::FileText(request.checkout + "/" + name)) continue;
      throw sdk::Error(
          BOTTEGA_INVALID,
          "Copilot would run the hooks in " + name + ", which is not as in your checkout",
          "if you trust that file, copy it there from " + request.worktree +
              "; or give the role another agent");
    }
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
  // No run gets a forge's token, so `doctor` must not sign in with one either.
  sdk::Append(launch.unset_env, {"COPILOT_ALLOW_ALL", "GH_TOKEN", "GITHUB_TOKEN"});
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
