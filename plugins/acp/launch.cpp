#include "launch.hpp"

#include <filesystem>

#include <bottega/agent_shell.hpp>
#include <bottega/profile.hpp>

namespace bottega::acp {
namespace {

/// A plugin is loaded from a copy, so it finds its bridge from the program that loaded it.
std::string BridgeProgram() {
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe");
  return program.parent_path().parent_path() / "lib/bottega/acp-bridge";
}

/// Empty if there is nothing to choose, or the command line has chosen it.
std::string LeftToChoose(const std::string& wanted, const sdk::Strings& argv) {
  const auto names_it = [&](const std::string& word) {
    return word == wanted || word.ends_with("=" + wanted);
  };
  return wanted == kDefault || std::ranges::any_of(argv, names_it) ? "" : wanted;
}

}  // namespace

Options OptionsIn(const sdk::Profile& profile) {
  auto options = sdk::OptionsOf<Options>(profile);
  if (options.program.empty()) options.program = options.agent;
  if (!options.program.empty()) return options;
  throw sdk::Error(BOTTEGA_INVALID, R"("options.agent" or "options.program" is required)",
                   R"(add to the profile: "options": {"program": "my-agent", "args": ["acp"]})");
}

// It enforces nothing: an agent need not ask before it acts.
sdk::Launch LaunchFor(const sdk::LaunchRequest& request) {
  const Options options = OptionsIn(request.profile);
  sdk::Launch launch{.argv = {options.program},
                     .state = sdk::UsualStateOf(request.profile, options.program)};
  Orders orders{.permissions = request.permissions};
  sdk::SkipStartupFiles(request, launch);
  if (const KnownAgent* known = FindKnownAgent(options.agent))
    known->prepare(request, orders, launch);
  sdk::Append(launch.argv, options.args);
  orders.model = LeftToChoose(request.profile.model, launch.argv);
  orders.effort = LeftToChoose(request.profile.effort, launch.argv);
  launch.argv.insert(launch.argv.begin(), {BridgeProgram(), sdk::Encode(orders)});
  return launch;
}

}  // namespace bottega::acp
