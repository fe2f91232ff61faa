#include "config.hpp"

#include <filesystem>
#include <regex>

#include <bottega/profile.hpp>
#include <bottega/shell.hpp>

namespace bottega::codex {
namespace {

/// The text of config.toml, of each NAME.config.toml beside it, and of the system's.
std::string UsersConfigText(const sdk::Profile& profile) {
  std::string text = sdk::FileText("/etc/codex/config.toml");
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(HomeOf(profile), missing)) {
    if (entry.path().string().ends_with("config.toml")) text += "\n" + sdk::FileText(entry.path());
  }
  return text;
}

/// The first group of each match.
sdk::Strings MatchesOf(const std::regex& pattern, const std::string& text) {
  return {std::sregex_token_iterator(text.begin(), text.end(), pattern, 1), {}};
}

}  // namespace

std::string HomeOf(const sdk::Profile& profile) {
  return DirectoryOf(profile, "CODEX_HOME", ".codex");
}

sdk::Strings ProviderVariables(const sdk::Profile& profile, const sdk::Strings& args) {
  std::string text = UsersConfigText(profile);
  for (const std::string& word : args) text += "\n" + word;
  sdk::Strings names = MatchesOf(std::regex(R"(\benv_key\s*=\s*["']?(\w+))"), text);
  // An inline table ends at its brace, and any other at the next heading.
  const std::regex headers(R"(\benv_http_headers(\s*=\s*\{[^}]*|\][^\[]*|\.[^\n]*))");
  for (const std::string& table : MatchesOf(headers, text))
    sdk::Append(names, MatchesOf(std::regex(R"(=\s*["'](\w+)["'])"), table));
  return names;
}

sdk::Strings McpServers(const sdk::Host& host, const std::string& program,
                        const sdk::LaunchRequest& request) {
  if (request.worktree.empty()) return {};
  const std::string text =
      UsersConfigText(request.profile) + sdk::FileText(request.worktree + "/.codex/config.toml");
  if (text.find("mcp_servers") == std::string::npos) return {};
  // Only Codex knows which files it trusts, and it refuses to disable a server that is in none.
  const sdk::Strings argv{program, "mcp", "list", "--json", "--disable", "plugins"};
  const sdk::RunResult listed =
      host.Run({.argv = argv, .cwd = request.worktree, .env = request.profile.env});
  if (listed.exit_code != 0) {
    throw sdk::Error(BOTTEGA_UNAVAILABLE, "Codex cannot list its MCP servers: " + listed.err,
                     "correct its config.toml, until this works: " + sdk::ShellLine(argv));
  }
  sdk::Strings names;
  const boost::json::value servers = boost::json::parse(listed.out);
  for (const boost::json::value& server : servers.as_array())
    names.emplace_back(server.at("name").as_string());
  return names;
}

}  // namespace bottega::codex
