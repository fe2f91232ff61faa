// A test command often runs a linter before the tests, and a linter may reject the probes. Nothing
// here does I/O.
#pragma once

#include <optional>
#include <string>

namespace bottega::proof {

/// For a chain such as `lint && test`, a command line that runs each stage even if an earlier one
/// fails. It looks into make, and into the scripts in the text of a package.json. Nothing if the
/// command has one stage, or is no plain chain.
std::optional<std::string> WithEveryStageRun(const std::string& line,
                                             const std::string& package_json);

}  // namespace bottega::proof
