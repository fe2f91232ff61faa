#include "server.hpp"

#include <array>
#include <regex>

namespace bottega::gitea {
namespace {

struct VariablePair {
  const char* url;
  const char* token;
};

/// As the `tea` program and Forgejo Actions name them.
constexpr std::array kVariablePairs{VariablePair{"GITEA_INSTANCE_URL", "GITEA_TOKEN"},
                                    VariablePair{"FORGEJO_SERVER_URL", "FORGEJO_TOKEN"}};

std::string WithoutLastSlashes(const std::string& url) {
  return url.substr(0, url.find_last_not_of('/') + 1);
}

bool IsWebUrl(const std::string& url) {
  return url.starts_with("https://") || url.starts_with("http://");
}

/// A remote over SSH has no web port, so there the name alone has to agree.
bool IsServerOf(const std::string& url, const sdk::Remote& remote) {
  if (!IsWebUrl(url)) return false;
  const std::size_t start = url.find("//") + 2;
  std::string host = url.substr(start, url.find('/', start) - start);
  for (char& letter : host)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return remote.host == (IsWebUrl(remote.url) ? host : host.substr(0, host.find(':')));
}

bool IsThisMachine(const std::string& host) {
  static const std::regex loopback(R"((localhost|127(\.\d+){3}|\[::1\])(:\d+)?)");
  return std::regex_match(host, loopback);
}

/// A remote's address may come from a repository or an old clone. Only the user's own settings can
/// say that a token may cross the network unencrypted.
void RequireEncrypted(const std::string& root, const std::string& host) {
  if (!root.starts_with("http://") || IsThisMachine(host)) return;
  throw sdk::Error(
      BOTTEGA_UNAUTHORIZED,
      "the remote's address starts with http://, so the token for " + host +
          " would be sent unencrypted",
      R"(give the remote its https:// address. If the server has none, add "api_url": ")" + root +
          R"(" to that host in config.json)");
}

std::string UsualRoot(const sdk::Remote& remote) {
  if (!IsWebUrl(remote.url)) return "https://" + remote.host + "/api/v1";
  const std::string scheme = remote.url.substr(0, remote.url.find("//") + 2);
  std::string root = scheme + remote.host + "/" + SitePrefix(remote) + "api/v1";
  RequireEncrypted(root, remote.host);
  return root;
}

}  // namespace

std::string SitePrefix(const sdk::Remote& remote) {
  const std::string above = remote.path.substr(0, remote.path.rfind('/'));
  return above.substr(0, above.rfind('/') + 1);
}

rest::Endpoint EndpointFor(const sdk::Remote& remote) {
  const std::string configured = WithoutLastSlashes(remote.api_url);
  if (!remote.token.empty())
    return {configured.empty() ? UsualRoot(remote) : configured, remote.token};
  for (const VariablePair& names : kVariablePairs) {
    const std::string url = WithoutLastSlashes(rest::EnvironmentVariable(names.url));
    const std::string token = rest::EnvironmentVariable(names.token);
    if (!token.empty() && IsServerOf(url, remote))
      return {configured.empty() ? url + "/api/v1" : configured, token};
  }
  throw sdk::Error(BOTTEGA_UNAUTHORIZED, "no token is tied to " + remote.host,
                   R"(export GITEA_TOKEN, and add to config.json: "hosts": {")" + remote.host +
                       R"(": {"forge": "gitea", "token": "${GITEA_TOKEN}"}})");
}

}  // namespace bottega::gitea
