#pragma once

#include "cli/command.hpp"

namespace bottega::cli {

struct ParsedCommand {
  const Command* command = nullptr;  ///< Null when only help or the version was asked for.
  Arguments arguments;
  bool verbose = false;
  std::string text;  ///< That help or version.
};

/// Throws BadUsage.
ParsedCommand Parse(Strings words);

}  // namespace bottega::cli
