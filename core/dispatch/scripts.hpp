// Finds a project's makefiles and scripts without asking git, since this precedes every job.
#pragma once

#include "core/system/files.hpp"
#include "core/system/text.hpp"

namespace bottega {

/// The text of the files that fit `globs`, and of small programs with no suffix, in and just below
/// each of `folders`. The folders that fit `skipped` are not entered.
std::string ReadScripts(const std::vector<fs::path>& folders, const Strings& globs,
                        const Strings& skipped);

}  // namespace bottega
