// `new --issue` and `resume --from-pr`
#pragma once

#include "core/task/create.hpp"

namespace bottega::task {

/// Fills in the request, and the title if there is none, from an issue and its collaborators'
/// comments. Text already in the request goes below them.
void TakeIssue(Context& context, const git::Repository& repository, const std::string& issue,
               NewTask& wanted);

/// A NewTask for each open issue with that label that has no task yet.
std::vector<NewTask> TasksForLabel(Session& session, const std::string& label,
                                   const NewTask& common);

/// Merges in what others pushed to the task's branch, and records the pull request's open feedback.
/// Feedback that was already worked on starts a new round only `with_note`. Returns whether Resume
/// now has something to do.
bool TakeInPullRequest(Task& task, bool with_note);

}  // namespace bottega::task
