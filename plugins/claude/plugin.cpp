// Claude Code.
#include <bottega/json_lines.hpp>
#include <bottega/plugin.hpp>
#include <bottega/profile.hpp>

#include "launch.hpp"
#include "stream.hpp"

namespace bottega::claude {

class ClaudeCode : public sdk::Plugin, public sdk::Harness {
 public:
  using Plugin::Plugin;

  sdk::Probe Examine(const sdk::ProbeRequest& request) override {
    const auto options = sdk::OptionsOf<Options>(request.profile);
    sdk::Probe probe{.version = sdk::VersionOf(host(), options.program, request.profile.env,
                                               "npm install -g @anthropic-ai/claude-code"),
                     .efforts = {"low", "medium", "high", "xhigh", "max"},
                     .options = {"program", "args"},
                     .reports_cost = true,
                     .sign_in_hint = kSignInHint};
    if (request.check_sign_in && !HasOwnEndpoint(request.profile)) {
      const sdk::RunResult status =
          host().Run({.argv = {options.program, "auth", "status"}, .env = request.profile.env});
      sdk::JsonLines parser;
      const sdk::JsonView logged_in = parser.Parse(status.out)["loggedIn"];
      if (logged_in.exists()) probe.signed_in = logged_in.is_true();
    }
    return probe;
  }

  sdk::Launch Prepare(const sdk::LaunchRequest& request) override {
    return LaunchFor(host(), request);
  }

  std::unique_ptr<sdk::Session> Begin(const sdk::LaunchRequest& /*request*/) override {
    return std::make_unique<Stream>();
  }
};

}  // namespace bottega::claude

BOTTEGA_PLUGIN(bottega::claude::ClaudeCode, "claude", BOTTEGA_VERSION)
