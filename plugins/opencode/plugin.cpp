// opencode.
#include <bottega/plugin.hpp>
#include <bottega/profile.hpp>

#include "catalog.hpp"
#include "config.hpp"
#include "endpoint.hpp"
#include "launch.hpp"
#include "names.hpp"
#include "stream.hpp"

namespace bottega::opencode {

class Opencode : public sdk::Plugin, public sdk::Harness {
 public:
  using Plugin::Plugin;

  sdk::Probe Examine(const sdk::ProbeRequest& request) override {
    const sdk::Profile& profile = request.profile;
    const auto options = sdk::OptionsOf<Options>(profile);
    sdk::Probe probe{.version = sdk::VersionOf(host(), options.program, profile.env,
                                               "npm install -g opencode-ai"),
                     .options = {"program", "args"},
                     .sign_in_hint = kSignInHint,
                     .tested_version = "1.19.5"};
    InheritedConfig(profile);  // What would refuse a launch is refused before a task depends on it.
    if (EndpointOf(profile)) return probe;

    // A run ignores an effort that its model lacks, and blames the server for a missing sign-in or
    // a misspelt model. So all three are looked up first.
    const Model model = LookUpModel(host(), options.program, profile);
    probe.efforts = model.variants;
    probe.efforts.emplace_back(kDefaultEffort);
    probe.reports_cost = model.has_price;
    return probe;
  }

  sdk::Launch Prepare(const sdk::LaunchRequest& request) override { return LaunchFor(request); }

  std::unique_ptr<sdk::Session> Begin(const sdk::LaunchRequest& /*request*/) override {
    return std::make_unique<Stream>();
  }
};

}  // namespace bottega::opencode

BOTTEGA_PLUGIN(bottega::opencode::Opencode, "opencode", BOTTEGA_VERSION)
