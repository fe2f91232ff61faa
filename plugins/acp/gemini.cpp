#include <filesystem>
#include <fstream>

#include <bottega/agent_shell.hpp>
#include <bottega/commented_json.hpp>

#include "known_agents.hpp"

namespace bottega::acp {
namespace {

constexpr const char* kHomeVariable = "GEMINI_CLI_HOME";
constexpr const char* kGeminiPolicy = R"([[rule]]
toolName = ["invoke_agent", "enter_plan_mode", "web_fetch", "google_web_search"]
decision = "deny"
priority = 999
)";

/// Fills `folder` with a link to each entry of `original` but `except`.
void LinkAllBut(const std::filesystem::path& except, const std::filesystem::path& original,
                const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  std::error_code missing;
  for (const std::filesystem::path& entry :
       std::filesystem::directory_iterator(original, missing)) {
    if (entry.filename() != except)
      std::filesystem::create_symlink(std::filesystem::absolute(entry), folder / entry.filename());
  }
}

/// Adds it as an empty object if it is missing. Null unless `parent` is an object.
boost::json::value* MemberOf(boost::json::value* parent, const char* key) {
  if (parent == nullptr || !parent->is_object()) return nullptr;
  return &parent->as_object().emplace(key, boost::json::object()).first->value();
}

// Gemini ends a command after five silent minutes. Only a setting changes that, and it reads
// settings only from its home and from files that root owns. So it gets a home that leads to the
// user's in all but that one file.
void SetCommandTimeout(const std::string& home, const sdk::LaunchRequest& request,
                       sdk::Launch& launch) {
  if (request.command_timeout_seconds <= 0 || request.profile.env.contains(kHomeVariable)) return;
  const std::string text = sdk::FileText(home + ".gemini/settings.json");
  boost::json::value settings = sdk::ParseCommentedJson(text.empty() ? "{}" : text);
  boost::json::value* shell = MemberOf(MemberOf(&settings, "tools"), "shell");
  boost::json::value* timeout = MemberOf(shell, "inactivityTimeout");
  if (timeout == nullptr) return;  // Gemini says what is wrong with the file.
  *timeout = request.command_timeout_seconds;
  const std::string own_home = request.private_dir + "/home";
  LinkAllBut(".gemini", home, own_home);
  LinkAllBut("settings.json", home + ".gemini", own_home + "/.gemini");
  std::ofstream file(own_home + "/.gemini/settings.json");
  if (file << boost::json::serialize(settings) << std::flush) launch.env[kHomeVariable] = own_home;
}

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
  // With either of these, as under GitHub Actions, Gemini empties its commands' environment.
  sdk::Append(launch.unset_env, {"GITHUB_SHA", "SURFACE"});
  const std::string home = sdk::DirectoryOf(profile, kHomeVariable, ".");
  const std::string own = home + ".gemini/";
  launch.state = {own};
  launch.secret_env = {"GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_CLOUD_ACCESS_TOKEN"};
  if (request.private_dir.empty()) return;
  SetCommandTimeout(home, request, launch);
  launch.files["policy.toml"] = kGeminiPolicy;
  launch.argv.push_back("--policy=" + request.private_dir + "/policy.toml");
  // The flag would otherwise replace the user's own.
  if (std::filesystem::is_directory(own + "policies"))
    launch.argv.push_back("--policy=" + own + "policies");
  sdk::UnsetInBash(sdk::WithTheirCopies(profile, launch.secret_env), "GEMINI_CLI", request, launch);
}

}  // namespace bottega::acp
