// The repository's template for pull requests, which the work's author is asked to fill in.
#pragma once

#include <string>

#include "core/system/files.hpp"

namespace bottega {

/// From where GitHub and Gitea look for it. Empty if there is none.
std::string PullTemplateIn(const fs::path& checkout);

fs::path FilledTemplateIn(const fs::path& run_dir);

/// As the agent of `run_dir` filled it in, or else as it is.
std::string PullTemplateAfter(const fs::path& checkout, const fs::path& run_dir);

}  // namespace bottega
