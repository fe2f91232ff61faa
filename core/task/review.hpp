// `review`: a task whose work is someone else's branch.
#pragma once

#include "core/task/create.hpp"

namespace bottega::task {

/// TakeBranch and TakePull fill in the commit to review and, unless it was given, the request.
/// They refuse a branch or pull request that is missing, or that adds nothing to its base.
void TakeBranch(Session& session, const std::string& branch, NewTask& wanted);
/// Unless `is_trusted`, a non-collaborator's pull request is refused outside the sandbox.
void TakePull(Session& session, std::int64_t number, bool is_trusted, NewTask& wanted);

/// Whether the stop is a verdict against the work, as opposed to a failure to give one.
bool IsVerdict(const engine::Stop& stop);

}  // namespace bottega::task
