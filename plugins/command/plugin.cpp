// Any program: the prompt goes to its stdin, and its stdout is the final message.
#include <bottega/plugin.hpp>
#include <bottega/profile.hpp>

namespace bottega::command {
namespace {

struct Options {
  sdk::Strings argv;
};
BOOST_DESCRIBE_STRUCT(Options, (), (argv))

sdk::Strings ArgvOf(const sdk::Profile& profile) {
  sdk::Strings argv = sdk::OptionsOf<Options>(profile).argv;
  if (!argv.empty()) return argv;
  throw sdk::Error(BOTTEGA_INVALID, "\"options.argv\" is required",
                   R"(add to the profile: "options": {"argv": ["my-agent", "--flag"]})");
}

/// Keeps the end of the output, so that a talkative program costs bounded memory.
class Output : public sdk::Session {
 public:
  void ReadLine(std::string_view line, const sdk::Events& events) override {
    events.Message(line);
    text_.append(line).append("\n");
    if (text_.size() <= kMostBytes) return;
    const std::size_t cut = text_.size() - kKeptBytes;
    text_.replace(0, cut, "(The start of this output is only in the receipt's events.jsonl.)\n\n");
  }

  sdk::Result Finish(const sdk::Exit& /*exit*/) override {
    return {.final_message = std::move(text_)};
  }

 private:
  static constexpr std::size_t kMostBytes = std::size_t{5} << 20;
  static constexpr std::size_t kKeptBytes = std::size_t{64} << 10;

  std::string text_;
};

}  // namespace

class Command : public sdk::Plugin, public sdk::Harness {
 public:
  using Plugin::Plugin;

  sdk::Probe Examine(const sdk::ProbeRequest& request) override {
    sdk::RequireProgram(host(), ArgvOf(request.profile).front(), request.profile.env,
                        "install it, or correct the profile's \"options.argv\"");
    return {.version = "unknown", .options = {"argv"}};
  }

  sdk::Launch Prepare(const sdk::LaunchRequest& request) override {
    const sdk::Strings argv = ArgvOf(request.profile);
    return {.argv = argv,
            .env = {{"BOTTEGA_MODEL", request.profile.model},
                    {"BOTTEGA_EFFORT", request.profile.effort}},
            .state = sdk::UsualStateOf(request.profile, argv.front())};
  }

  std::unique_ptr<sdk::Session> Begin(const sdk::LaunchRequest& /*request*/) override {
    return std::make_unique<Output>();
  }
};

}  // namespace bottega::command

BOTTEGA_PLUGIN(bottega::command::Command, "command", BOTTEGA_VERSION)
