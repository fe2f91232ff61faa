// GitHub, through libcurl and a token.
#include "github_api/service.hpp"
#include "rest/curl_transport.hpp"

namespace bottega::github {
namespace {

std::string SignInHint(const Site& site) {
  if (site.edition == Edition::kCloud)
    return "export GH_TOKEN=<a token with access to the repository>";
  return "export GH_HOST=" + site.host +
         " GH_ENTERPRISE_TOKEN=<a token with access to the repository>";
}

class OverHttp : public Service {
 public:
  using Service::Service;

 private:
  Carrier CarrierFor(const Site& site) override {
    if (site.token.empty())
      throw sdk::Error(BOTTEGA_UNAUTHORIZED, "no token is tied to " + site.host, SignInHint(site));
    const auto transport_to = [&](const std::string& root) {
      return rest::MakeCurlTransport(host(), {root, site.token, CommonHeaders()});
    };
    return {transport_to(site.rest_root), transport_to(site.graphql_root), SignInHint(site)};
  }
};

}  // namespace
}  // namespace bottega::github

BOTTEGA_PLUGIN(bottega::github::OverHttp, "github", BOTTEGA_VERSION)
