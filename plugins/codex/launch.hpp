#pragma once

#include <bottega/plugin.hpp>

namespace bottega::codex {

struct Options {
  std::string program = "codex";
  sdk::Strings args;            ///< Added after bottega's own.
  bool network = false;         ///< Lets commands reach the network, loopback included.
  bool runs_elsewhere = false;  ///< So the probe does not try the sandbox on this machine.
};
BOOST_DESCRIBE_STRUCT(Options, (), (program, args, network, runs_elsewhere))

/// Whether the profile sets OPENAI_BASE_URL.
bool HasOwnEndpoint(const sdk::Profile& profile);

sdk::Launch LaunchFor(const sdk::Host& host, const sdk::LaunchRequest& request);

}  // namespace bottega::codex
