#pragma once

#include <bottega/harness.hpp>
#include <bottega/json.hpp>

namespace bottega::opencode {

struct Options {
  std::string program = "opencode";
  sdk::Strings args;  ///< Added after bottega's own.
};
BOOST_DESCRIBE_STRUCT(Options, (), (program, args))

/// The variables with which opencode is always started.
sdk::Variables Switches();

/// What the user has in OPENCODE_CONFIG_CONTENT, to which a launch adds its own settings.
boost::json::object InheritedConfig(const sdk::Profile& profile);

sdk::Launch LaunchFor(const sdk::LaunchRequest& request);

}  // namespace bottega::opencode
