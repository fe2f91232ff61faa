// Finds issues with requests that follow how many are wanted, and not the repository's size.
#pragma once

#include "rest/repository_api.hpp"

namespace bottega::rest {

std::string IdOf(JsonView row);

/// Refuses a pull request.
json::value IssueRow(RepositoryApi& api, const std::string& id);

/// Oldest first. With `since`, only those that changed from then on.
json::array IssueRows(RepositoryApi& api, const sdk::Strings& labels, std::int64_t since = 0);

/// Oldest first: the issue, its children at any depth, and perhaps others.
json::array RowsBelow(RepositoryApi& api, const std::string& id);

/// The comments on each of these issues, by its id.
std::map<std::string, json::array> CommentsOnEach(RepositoryApi& api, const json::array& rows);

}  // namespace bottega::rest
