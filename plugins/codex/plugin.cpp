// The Codex CLI.
#include <bottega/plugin.hpp>
#include <bottega/profile.hpp>

#include "config.hpp"
#include "launch.hpp"
#include "sandbox_check.hpp"
#include "stream.hpp"

namespace bottega::codex {

class Codex : public sdk::Plugin, public sdk::Harness {
 public:
  using Plugin::Plugin;

  sdk::Probe Examine(const sdk::ProbeRequest& request) override {
    const auto options = sdk::OptionsOf<Options>(request.profile);
    sdk::Probe probe{.version = sdk::VersionOf(host(), options.program, request.profile.env,
                                               "npm install -g @openai/codex"),
                     // Codex sends any word on to the server, so a typo has to be caught here.
                     .efforts = {"none", "minimal", "low", "medium", "high", "xhigh", "max",
                                 "ultra", "persistent"},
                     .options = {"program", "args", "network", "runs_elsewhere", "writable"},
                     .sign_in_hint = kSignInHint,
                     .tested_version = kTestedVersion};
    if (request.check_sign_in) RequireFeatures(options, request.profile);
    if (!options.runs_elsewhere) RequireSandbox(host(), options.program, request.profile);
    if (request.check_sign_in && !HasOwnEndpoint(request.profile)) {
      probe.signed_in = IsSignedIn(options, request.profile);
    }
    return probe;
  }

  sdk::Launch Prepare(const sdk::LaunchRequest& request) override {
    return LaunchFor(host(), request);
  }

  std::unique_ptr<sdk::Session> Begin(const sdk::LaunchRequest& /*request*/) override {
    return std::make_unique<Stream>();
  }

 private:
  static constexpr const char* kTestedVersion = "0.177.3";

  void RequireFeatures(const Options& options, const sdk::Profile& profile) const {
    sdk::Strings argv{options.program, "features", "list"};
    sdk::Append(argv, FeaturesTurnedOff());
    const std::string said = host().Run({.argv = argv, .env = profile.env}).err;
    const std::size_t unknown = said.find("Unknown feature");
    if (unknown == std::string::npos) return;
    throw sdk::Error(BOTTEGA_UNAVAILABLE,
                     "this Codex would refuse every run: " +
                         said.substr(unknown, said.find('\n', unknown) - unknown),
                     std::string("npm install -g @openai/codex@") + kTestedVersion);
  }

  std::optional<bool> IsSignedIn(const Options& options, const sdk::Profile& profile) const {
    if (host().Run({.argv = {options.program, "login", "status"}, .env = profile.env}).exit_code ==
        0) {
      return true;
    }
    // A key in the environment, or a provider of the user's own, needs no login.
    const std::string config = sdk::FileText(HomeOf(profile) + "config.toml");
    const bool may_be = !sdk::VariableOf(profile, "CODEX_API_KEY").empty() ||
                        config.find("model_provider") != std::string::npos || !options.args.empty();
    return may_be ? std::nullopt : std::optional(false);
  }
};

}  // namespace bottega::codex

BOTTEGA_PLUGIN(bottega::codex::Codex, "codex", BOTTEGA_VERSION)
