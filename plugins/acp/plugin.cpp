// Any agent that speaks the Agent Client Protocol. bridging.hpp says how.
#include <filesystem>

#include <bottega/profile.hpp>

#include "launch.hpp"
#include "stream.hpp"

namespace bottega::acp {

class Acp : public sdk::Plugin, public sdk::Harness {
 public:
  using Plugin::Plugin;

  sdk::Probe Examine(const sdk::ProbeRequest& request) override {
    const sdk::Profile& profile = request.profile;
    const Options options = OptionsIn(profile);
    sdk::Probe probe{.version = "unknown", .options = {"agent", "program", "args"}};
    if (const KnownAgent* known = FindKnownAgent(options.agent)) {
      probe.version =
          sdk::VersionOf(host(), options.program, profile.env, "npm install -g " + known->package);
      if (probe.version.ends_with('.')) probe.version.pop_back();
      probe.efforts = known->efforts;
      probe.tested_version = known->tested_version;
    } else {
      sdk::RequireProgram(host(), options.program, profile.env,
                          "install it, or correct the profile's \"options.program\"");
    }
    if (request.check_sign_in && !sdk::IsInWorktree(options.program)) TrySession(profile, probe);
    return probe;
  }

  sdk::Launch Prepare(const sdk::LaunchRequest& request) override { return LaunchFor(request); }

  std::unique_ptr<sdk::Session> Begin(const sdk::LaunchRequest& request) override {
    const sdk::Profile& profile = request.profile;
    return std::make_unique<Stream>(FindKnownAgent(OptionsIn(profile).agent), profile.model);
  }

 private:
  /// With no prompt, the bridge only opens a session and chooses the model and the effort.
  void TrySession(const sdk::Profile& profile, sdk::Probe& probe) {
    sdk::Launch launch = LaunchFor({.profile = profile});
    for (const auto& [name, value] : profile.env) launch.env[name] = value;
    // In the bridge's folder: an agent may load settings from where it starts, as anyone's in /tmp.
    const sdk::RunResult tried =
        host().Run({.argv = launch.argv,
                    .cwd = std::filesystem::path(launch.argv.front()).parent_path(),
                    .env = launch.env,
                    .unset_env = launch.unset_env});
    const bottega_events unheard{.emit = [](void*, const char*, bottega_text) {}};
    const std::unique_ptr<sdk::Session> session = Begin({.profile = profile});
    std::istringstream lines(tried.out);
    for (std::string line; std::getline(lines, line);)
      session->ReadLine(line, sdk::Events(&unheard));
    const std::optional<sdk::Failure> failure = session->Finish({}).failure;
    if (failure && failure->kind == sdk::FailureKind::kAuth) {
      probe.signed_in = false;
      probe.sign_in_hint = failure->hint;
    } else if (failure || tried.exit_code != 0) {
      throw sdk::Error(BOTTEGA_UNAVAILABLE,
                       failure ? failure->message : "it opened no session: " + tried.err,
                       "correct the profile");
    }
  }
};

}  // namespace bottega::acp

BOTTEGA_PLUGIN(bottega::acp::Acp, "acp", BOTTEGA_VERSION)
