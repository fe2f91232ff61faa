#pragma once

#include <bottega/harness.hpp>

namespace bottega::codex {

struct Options {
  std::string program = "codex";
  sdk::Strings args;     ///< Added after bottega's own.
  bool network = false;  ///< Lets commands reach the network, loopback included.
};
BOOST_DESCRIBE_STRUCT(Options, (), (program, args, network))

/// Whether the profile sets OPENAI_BASE_URL.
bool HasOwnEndpoint(const sdk::Profile& profile);

sdk::Launch LaunchFor(const sdk::LaunchRequest& request);

}  // namespace bottega::codex
