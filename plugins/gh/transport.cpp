#include "transport.hpp"

#include <sstream>

namespace bottega::gh {
namespace {

constexpr const char* kAllowEscapes = "--allow-escape-sequences";

/// From here on, gh leaves the token behind when it is redirected to another host.
constexpr std::pair kCarefulVersion{2, 33};

// gh's versions disagree on which variable serves a ghe.com host.
bool NeedsEnterpriseVariable(const github::Site& site) {
  return !site.token.empty() && (site.edition != github::Edition::kCloud || site.has_own_api_url);
}

// gh sends an Enterprise token to whatever host it is given, and a repository can name any. So it
// sees no token but the site's.
sdk::RunRequest CommandFor(const github::Site& site, sdk::Strings argv) {
  sdk::RunRequest run{
      .argv = std::move(argv),
      .env = {{"GH_HOST", site.host}, {"GH_PROMPT_DISABLED", "1"}, {"GH_NO_UPDATE_NOTIFIER", "1"}},
      .unset_env = {"GH_FORCE_TTY", "CLICOLOR_FORCE", "GH_DEBUG", "DEBUG"},
      .timeout_seconds = rest::TimeoutSeconds()};
  for (const auto& names : {github::kCloudTokenVariables, github::kEnterpriseTokenVariables})
    run.unset_env.insert(run.unset_env.end(), names.begin(), names.end());
  if (!site.token.empty()) run.env[github::kCloudTokenVariables.front()] = site.token;
  if (NeedsEnterpriseVariable(site))
    run.env[github::kEnterpriseTokenVariables.front()] = site.token;
  return run;
}

/// What `--include` prints: a status line, headers, an empty line and the body.
std::optional<rest::Response> ResponseIn(const std::string& printed) {
  constexpr std::string_view kEndOfHeaders = "\n\r\n";
  const std::size_t end = printed.find(kEndOfHeaders);
  if (!printed.starts_with("HTTP/") || end == std::string::npos) return std::nullopt;
  rest::Response response{.body = printed.substr(end + kEndOfHeaders.size())};
  std::istringstream head(printed.substr(0, end));
  std::string line;
  head >> line >> response.status;
  while (std::getline(head, line)) rest::ReadHeaderLine(line, response.headers);
  return response;
}

class GhTransport : public rest::Transport {
 public:
  GhTransport(const sdk::Host& host, github::Site site, std::string root)
      : host_(host), site_(std::move(site)), root_(std::move(root)) {}

  rest::Response Send(const rest::Request& request) override {
    sdk::RunRequest run = CommandFor(site_, ArgumentsFor(request));
    run.input = request.body;
    sdk::RunResult result = host_.Run(run);
    // A newer gh prints a coloured log only with this flag, which an older one refuses.
    if (request.wants_text && result.err.find(kAllowEscapes) != std::string::npos) {
      run.argv.emplace_back(kAllowEscapes);
      result = host_.Run(run);
    }
    const std::optional<rest::Response> response = ResponseIn(result.out);
    // It exits with 1 for any status from 300 on. With a lower one, the body was cut short.
    if (response && (result.exit_code == 0 || response->status >= 300)) return *response;
    // What it says of a log may quote the log's address, which is signed.
    const std::string complaint =
        result.err.substr(0, result.err.find_first_of(request.wants_text ? "?\n" : "\n"));
    throw sdk::Error(BOTTEGA_UNAVAILABLE, "gh api failed: " + complaint,
                     "check the connection and any proxy, then run the command again");
  }

 private:
  // A whole URL, as an older gh does not know where the API of a ghe.com host is.
  sdk::Strings ArgumentsFor(const rest::Request& request) const {
    sdk::Strings argv{"gh",       "api",          "--include",
                      "--method", request.method, root_ + "/" + request.path};
    sdk::Variables headers = github::CommonHeaders();
    headers.insert(request.headers.begin(), request.headers.end());
    for (const auto& [name, value] : headers)
      sdk::Append(argv, {"--header", std::string(name).append(": ").append(value)});
    if (!request.body.empty()) sdk::Append(argv, {"--input", "-"});
    return argv;
  }

  sdk::Host host_;
  github::Site site_;
  std::string root_;
};

}  // namespace

std::string SignInHint(const github::Site& site) { return "gh auth login --hostname " + site.host; }

github::Site SignedIn(const sdk::Host& host, github::Site site) {
  if (!site.token.empty()) return site;
  const sdk::RunResult login =
      host.Run(CommandFor(site, {"gh", "auth", "token", "--hostname", site.host}));
  if (login.exit_code != 0)
    throw sdk::Error(BOTTEGA_UNAUTHORIZED, "not signed in to " + site.host, SignInHint(site));
  // gh finds a login by the address, so it would find none for one that the user configured.
  if (site.has_own_api_url || site.edition == github::Edition::kTenant)
    site.token = login.out.substr(0, login.out.find_first_of("\r\n"));
  return site;
}

std::string WhyNoLogs(const sdk::Host& host, const github::Site& site) {
  if (site.token.empty()) return {};
  // Asked for any token, so that a missing gh shows here and is not taken for a fault to retry.
  std::istringstream printed(host.Run(CommandFor(site, {"gh", "--version"})).out);
  std::string word;
  std::pair version{0, 0};
  char dot = 0;
  printed >> word >> word >> version.first >> dot >> version.second;
  if (!NeedsEnterpriseVariable(site) || version >= kCarefulVersion) return {};
  return "a gh before 2.33 would send the token to the host that stores it; upgrade gh";
}

std::unique_ptr<rest::Transport> MakeTransport(const sdk::Host& host, const github::Site& site,
                                               const std::string& root) {
  return std::make_unique<GhTransport>(host, site, root);
}

}  // namespace bottega::gh
