// A harness plugin for bottega. It only translates: bottega starts the agent, gives it the prompt
// on stdin, and passes each line that it prints back here.
#include <bottega/json_lines.hpp>
#include <bottega/plugin.hpp>
#include <bottega/profile.hpp>
#include <bottega/shell.hpp>

namespace {

namespace sdk = bottega::sdk;

/// What a profile's "options" may hold.
struct Options {
  std::string program = "{{name}}";
};
BOOST_DESCRIBE_STRUCT(Options, (), (program))

sdk::FailureKind KindOf(std::int64_t http_status) {
  if (http_status == 401) return sdk::FailureKind::kAuth;
  if (http_status == 429) return sdk::FailureKind::kRateLimit;
  return http_status >= 500 ? sdk::FailureKind::kServerError : sdk::FailureKind::kOther;
}

/// Turns what the role may do into the agent's own flags. `enforces` lists only what then really
/// holds, and bottega warns the user of the rest.
void Restrict(const sdk::Permissions& permissions, sdk::Launch& launch) {
  if (permissions.may_edit) launch.argv.emplace_back("--allow-edits");
  if (permissions.may_run_commands) launch.argv.emplace_back("--allow-any-command");
  // A reviewer or judge gives its verdict with one of these, which writes in one of those.
  for (const sdk::Strings& command : permissions.allowed_commands)
    sdk::Append(launch.argv, {"--allow-command", sdk::ShellLine(command)});
  for (const std::string& directory : permissions.writable_dirs)
    sdk::Append(launch.argv, {"--writable", directory});
  // A shell that may run anything may also write anywhere, and push.
  if (permissions.may_run_commands) return;
  launch.enforces = {sdk::restriction::kConfinedWrites, sdk::restriction::kNoPush};
  if (!permissions.may_edit) launch.enforces.emplace_back(sdk::restriction::kNoEdits);
}

/// Reads one run's output. A key that is missing or of another type reads as empty.
class Output : public sdk::Session {
 public:
  void ReadLine(std::string_view line, const sdk::Events& events) override {
    const sdk::JsonView event = lines_.Parse(line);
    const std::string_view type = event["type"].text();
    if (type == "tool") {
      events.Action(event["command"].text());
    } else if (type == "answer") {
      result_.final_message = event["text"].text();
      result_.cost_usd = event["cost"].number<double>();
      // Only a model that the agent itself names: bottega compares it with the one asked for.
      if (event["model"].exists()) result_.models = {event["model"].string()};
      events.Finished();
    } else if (type == "error") {
      result_.failure = {.kind = KindOf(event["status"].count()),
                         .message = "{{name}} failed: " + event["message"].string()};
      events.Finished();
    }
  }

  // bottega itself fails a run that exits with an error or has no final message.
  sdk::Result Finish(const sdk::Exit& /*exit*/) override { return result_; }

 private:
  sdk::JsonLines lines_;
  sdk::Result result_;
};

class Agent : public sdk::Plugin, public sdk::Harness {
 public:
  using Plugin::Plugin;

  /// What is installed, and what a profile may ask of it.
  sdk::Probe Examine(const sdk::ProbeRequest& request) override {
    const auto options = sdk::OptionsOf<Options>(request.profile);
    return {.version = sdk::VersionOf(host(), options.program, request.profile.env,
                                      R"(install it, or set the profile's "options.program")"),
            .efforts = {"low", "medium", "high"},
            .options = {"program"},
            .reports_cost = true};
  }

  /// How to start the agent. This must change nothing.
  sdk::Launch Prepare(const sdk::LaunchRequest& request) override {
    const sdk::Profile& profile = request.profile;
    sdk::Launch launch{.argv = {sdk::OptionsOf<Options>(profile).program, "--model", profile.model,
                                "--effort", profile.effort}};
    Restrict(request.permissions, launch);
    return launch;
  }

  std::unique_ptr<sdk::Session> Begin(const sdk::LaunchRequest& /*request*/) override {
    return std::make_unique<Output>();
  }
};

}  // namespace

BOTTEGA_PLUGIN(Agent, "{{name}}", "0.1.0")
