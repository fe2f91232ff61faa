#pragma once

#include <bottega/harness.hpp>

namespace bottega::opencode {

struct Options {
  std::string program = "opencode";
  sdk::Strings args;  ///< Added after bottega's own.
};
BOOST_DESCRIBE_STRUCT(Options, (), (program, args))

/// The variables with which opencode is always started.
sdk::Variables Switches();

sdk::Launch LaunchFor(const sdk::LaunchRequest& request);

}  // namespace bottega::opencode
