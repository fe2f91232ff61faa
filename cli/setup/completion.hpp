#pragma once

#include "cli/command.hpp"

namespace bottega::cli {

/// The scripts in profiles/completions run bottega with this, and then the words typed so far.
inline constexpr const char* kCompleteFlag = "--complete";

/// Prints what the last word could be: a line for each, with a tab before any description. The one
/// line ":files" leaves it to the shell.
void Complete(Invocation& call, Strings words);

}  // namespace bottega::cli
