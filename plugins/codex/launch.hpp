#pragma once

#include <bottega/plugin.hpp>

namespace bottega::codex {

struct Options {
  std::string program = "codex";
  sdk::Strings args;            ///< Added after bottega's own.
  bool network = false;         ///< Lets commands reach the network, loopback included.
  bool runs_elsewhere = false;  ///< So the probe does not try the sandbox on this machine.
  sdk::Strings writable;        ///< More directories in which commands may write.
};
BOOST_DESCRIBE_STRUCT(Options, (), (program, args, network, runs_elsewhere, writable))

/// Whether the profile sets OPENAI_BASE_URL.
bool HasOwnEndpoint(const sdk::Profile& profile);

sdk::Launch LaunchFor(const sdk::Host& host, const sdk::LaunchRequest& request);

/// The flags that turn off what no role may have. Codex exits when one names a feature that it
/// lacks.
sdk::Strings FeaturesTurnedOff();

}  // namespace bottega::codex
