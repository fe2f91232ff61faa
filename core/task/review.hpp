// `review`: a task whose work is someone else's branch.
#pragma once

#include "core/task/create.hpp"

namespace bottega::task {

/// These two fill in the work and, unless it was given, the request. They refuse work that is not
/// there, or that adds nothing to its base.
void TakeBranch(Run& run, const std::string& branch, NewTask& wanted);
/// Unless it `is_trusted`, one by someone who is no collaborator is refused outside the sandbox.
void TakePull(Run& run, std::int64_t number, bool is_trusted, NewTask& wanted);

/// Whether the stop is a verdict against the work, as opposed to a failure to give one.
bool IsVerdict(const engine::Stop& stop);

}  // namespace bottega::task
