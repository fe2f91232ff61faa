#pragma once

#include "api.hpp"

namespace bottega::gitea {

/// Refuses a number that is no pull request's.
sdk::Pull ReadPull(Api& api, std::int64_t number);
/// The same, with its mergeability.
sdk::Pull AssessPull(Api& api, std::int64_t number);

/// `head` is the repository that the branch is in.
sdk::Pulls PullsFrom(Api& api, Api& head, const std::string& branch);
sdk::Pull Open(Api& api, Api& head, const sdk::OpenPull& request);
sdk::Pull Edit(Api& api, const sdk::EditPull& request);
sdk::Pull Merge(Api& api, const sdk::MergePull& request);

}  // namespace bottega::gitea
