#pragma once

#include "core/task/document.hpp"
#include "core/task/state.hpp"

namespace bottega::task {

/// The body of the pull request for a commit whose tree is `tree`. It starts with whatever a reader
/// must not miss, and fits in the 65,536 characters that forges allow. `uncommitted` is what the
/// worktree holds and the commit lacks.
std::string PullBody(const State& state, const Document& document, const std::string& tree,
                     const Strings& uncommitted);

/// Whether the last review looked at `tree`.
bool WasReviewed(const State& state, const std::string& tree);

}  // namespace bottega::task
