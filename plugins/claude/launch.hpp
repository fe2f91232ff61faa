#pragma once

#include <bottega/plugin.hpp>

namespace bottega::claude {

struct Options {
  std::string program = "claude";
  sdk::Strings args;  ///< Added after bottega's own.
};
BOOST_DESCRIBE_STRUCT(Options, (), (program, args))

/// Whether the profile sends requests somewhere other than the user's own setup would.
bool HasOwnEndpoint(const sdk::Profile& profile);

sdk::Launch LaunchFor(const sdk::Host& host, const sdk::LaunchRequest& request);

}  // namespace bottega::claude
