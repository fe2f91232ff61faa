#pragma once

#include "github_api/repository.hpp"

namespace bottega::github {

/// With its mergeability.
sdk::Pull AssessPull(Repository& repository, std::int64_t number);

/// `head` is the repository that the branch is in.
sdk::Pulls PullsFrom(Repository& repository, const Repository& head, const std::string& branch);
sdk::Pull Open(Repository& repository, const Repository& head, const sdk::OpenPull& request);
sdk::Pull Edit(Repository& repository, const sdk::EditPull& request);
sdk::Pull Merge(Repository& repository, const sdk::MergePull& request);

}  // namespace bottega::github
