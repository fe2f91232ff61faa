// GitHub, through the gh program and its login.
#include "github_api/service.hpp"
#include "transport.hpp"

namespace bottega::gh {
namespace {

class Gh : public github::Service {
 public:
  using Service::Service;

 private:
  github::Carrier CarrierFor(const github::Site& site) override {
    const github::Site signed_in = SignedIn(host(), site);
    return {MakeTransport(host(), signed_in, site.rest_root),
            MakeTransport(host(), signed_in, site.graphql_root), SignInHint(site),
            WhyNoLogs(host(), signed_in)};
  }
};

}  // namespace
}  // namespace bottega::gh

BOTTEGA_PLUGIN(bottega::gh::Gh, "gh", BOTTEGA_VERSION)
