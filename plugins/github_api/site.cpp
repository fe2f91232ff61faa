#include "github_api/site.hpp"

#include <strings.h>

namespace bottega::github {
namespace {

constexpr const char* kCloudHost = "github.com";

template <class Names>
std::string FirstSet(const Names& variables) {
  for (const char* name : variables) {
    if (std::string value = rest::EnvironmentVariable(name); !value.empty()) return value;
  }
  return {};
}

// A repository can name any host, and any tenant of ghe.com. GH_HOST is the user's own word.
std::string TokenInEnvironment(const Site& site) {
  if (site.edition == Edition::kCloud) return FirstSet(kCloudTokenVariables);
  if (strcasecmp(rest::EnvironmentVariable("GH_HOST").c_str(), site.host.c_str()) != 0) return {};
  const std::string token = site.edition == Edition::kTenant ? FirstSet(kCloudTokenVariables) : "";
  return token.empty() ? FirstSet(kEnterpriseTokenVariables) : token;
}

std::string CheckedHost(const sdk::Remote& remote) {
  // Anything else, such as "evil.example#.ghe.com", could end the host early in a URL.
  constexpr const char* kLetters = "abcdefghijklmnopqrstuvwxyz0123456789._-:[]";
  if (remote.host.empty() || remote.host.find_first_not_of(kLetters) != std::string::npos) {
    throw sdk::Error(BOTTEGA_INVALID, remote.url + " does not name a repository on GitHub",
                     "correct the remote, or \"forge\" in bottega.json");
  }
  const bool is_alias = remote.host == "ssh.github.com" || remote.host == "www.github.com";
  return is_alias ? kCloudHost : remote.host;
}

}  // namespace

Site SiteOf(const sdk::Remote& remote) {
  constexpr std::string_view kVersionPart = "/v3";
  Site site{.host = CheckedHost(remote), .has_own_api_url = !remote.api_url.empty()};
  if (site.host != kCloudHost)
    site.edition = site.host.ends_with(".ghe.com") ? Edition::kTenant : Edition::kServer;
  if (site.has_own_api_url) {
    site.rest_root = remote.api_url.substr(0, remote.api_url.find_last_not_of('/') + 1);
  } else if (site.edition == Edition::kServer) {
    site.rest_root = "https://" + site.host + "/api/v3";
  } else {
    site.rest_root = "https://api." + site.host;
  }
  site.graphql_root = site.rest_root;
  if (site.rest_root.ends_with(kVersionPart))
    site.graphql_root.resize(site.rest_root.size() - kVersionPart.size());
  site.token = remote.token.empty() ? TokenInEnvironment(site) : remote.token;
  return site;
}

sdk::Variables CommonHeaders() {
  return {{"Accept", "application/vnd.github+json"}, {"X-GitHub-Api-Version", "2022-11-28"}};
}

}  // namespace bottega::github
