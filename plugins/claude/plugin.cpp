// Claude Code.
#include <bottega/json_lines.hpp>
#include <bottega/plugin.hpp>
#include <bottega/profile.hpp>

#include "launch.hpp"
#include "settings.hpp"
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
                     .sign_in_hint = kSignInHint,
                     .tested_version = "2.1.358"};
    if (!request.check_sign_in) return probe;
    if (const std::string policy = PolicyAgainstCommands(); !policy.empty()) {
      throw sdk::Error(BOTTEGA_UNAVAILABLE,
                       policy +
                           " sets allowManagedPermissionRulesOnly, so no role could run a command "
                           "or give a verdict",
                       R"(ask whoever keeps it to add "Bash" to its permissions.allow)");
    }
    if (!HasOwnEndpoint(request.profile)) AddSignIn(options, request.profile, probe);
    return probe;
  }

  sdk::Launch Prepare(const sdk::LaunchRequest& request) override {
    return LaunchFor(host(), request);
  }

  std::unique_ptr<sdk::Session> Begin(const sdk::LaunchRequest& /*request*/) override {
    return std::make_unique<Stream>();
  }

 private:
  void AddSignIn(const Options& options, const sdk::Profile& profile, sdk::Probe& probe) const {
    const sdk::RunResult answer =
        host().Run({.argv = {options.program, "auth", "status"}, .env = profile.env});
    sdk::JsonLines parser;
    const sdk::JsonView status = parser.Parse(answer.out);
    if (status["loggedIn"].exists()) probe.signed_in = status["loggedIn"].is_true();
    probe.signed_in_with = status["authMethod"].text();
    // Without a terminal, Claude Code uses a key without asking.
    if (status["apiKeySource"].exists()) {
      probe.signed_in_with =
          status["apiKeySource"].string() + ", at API prices even if you have a subscription";
    }
  }
};

}  // namespace bottega::claude

BOTTEGA_PLUGIN(bottega::claude::ClaudeCode, "claude", BOTTEGA_VERSION)
