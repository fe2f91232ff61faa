#pragma once

#include "core/landing/proposal.hpp"
#include "core/task/document.hpp"
#include "core/task/state.hpp"
#include "core/task/task.hpp"

namespace bottega::task {

/// What a reader has to know before trusting the verdicts on `tree`.
std::vector<Caveat> CaveatsOn(const State& state, const Document& document,
                              const std::string& tree);

/// For a commit whose tree is `tree`.
Body PullBody(Task& task, const Document& document, const std::string& tree);

}  // namespace bottega::task
