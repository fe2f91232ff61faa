#pragma once

#include "known_agents.hpp"

namespace bottega::acp {

struct Options {
  std::string agent;    ///< A known one, or empty.
  std::string program;  ///< By default, the known agent's.
  sdk::Strings args;    ///< Added after bottega's own.
};
BOOST_DESCRIBE_STRUCT(Options, (), (agent, program, args))

/// With the program filled in. Refuses options that name none.
Options OptionsIn(const sdk::Profile& profile);

sdk::Launch LaunchFor(const sdk::LaunchRequest& request);

}  // namespace bottega::acp
