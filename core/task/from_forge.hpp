// `new --issue` and `resume --from-pr`
#pragma once

#include "core/config/frozen.hpp"
#include "core/task/create.hpp"

namespace bottega::task {

/// Fills in the request, and the title if there is none, from an issue and its collaborators'
/// comments. Text already in the request goes below them.
void TakeIssue(Context& context, const git::Repository& repository, const std::string& issue,
               NewTask& wanted);

/// One for each open issue with that label that no task here came from.
std::vector<NewTask> TasksForLabel(Run& run, const std::string& label, const NewTask& common);

/// Merges in what others pushed to the task's branch, and records the pull request's open feedback.
/// Feedback that a round has had already starts another only `with_note`. True when there is now
/// something for Resume to do.
bool TakeInPullRequest(Task& task, bool with_note, const SettingsConsent& takes_new_settings);

}  // namespace bottega::task
