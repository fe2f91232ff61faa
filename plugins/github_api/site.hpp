// Where a remote's GitHub is, and which token may go there.
#pragma once

#include <array>

#include "rest/transport.hpp"

namespace bottega::github {

/// kCloud is github.com, kTenant is SUBDOMAIN.ghe.com, and kServer is GitHub Enterprise Server.
enum class Edition { kCloud, kTenant, kServer };

inline constexpr std::array kCloudTokenVariables{"GH_TOKEN", "GITHUB_TOKEN"};
inline constexpr std::array kEnterpriseTokenVariables{"GH_ENTERPRISE_TOKEN",
                                                      "GITHUB_ENTERPRISE_TOKEN"};

struct Site {
  std::string host;  ///< As `gh auth login --hostname` takes it.
  Edition edition = Edition::kCloud;
  std::string rest_root;
  std::string graphql_root;  ///< What comes before "/graphql".
  bool has_own_api_url = false;
  std::string token;  ///< Empty when the user has tied none to this host.
};

Site SiteOf(const sdk::Remote& remote);

/// What every request carries, apart from the token.
sdk::Variables CommonHeaders();

}  // namespace bottega::github
