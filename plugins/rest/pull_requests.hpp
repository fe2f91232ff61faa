// What pull requests have in common on forges that have a RepositoryApi.
#pragma once

#include "rest/repository_api.hpp"

namespace bottega::rest {

std::string PullPath(const RepositoryApi& api, std::int64_t number);

/// Without its mergeability.
sdk::Pull PullFrom(JsonView row);

/// `why` goes on from "pull request 7".
sdk::Error CannotMerge(const sdk::Pull& pull, const std::string& why);
/// Refuses one that is not as the request expects, or is closed, a draft or in conflict.
void RequireAsExpected(const sdk::Pull& pull, const sdk::MergePull& request);

/// Those that a repository's settings allow.
std::vector<sdk::MergeMethod> MergeMethodsIn(JsonView row);

/// What GitHub and Gitea have in common. It checks that the repository can be read.
sdk::ForgeInfo DescribeForge(RepositoryApi& api);

}  // namespace bottega::rest
