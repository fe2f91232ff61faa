// Forges have no idempotency keys, so a key travels in a hidden comment at the end of the text.
#pragma once

#include "rest/repository_api.hpp"

namespace bottega::rest {

struct KeyedText {
  std::string text;
  std::string key;
};

/// At most `limit` characters in all.
std::string WithKey(const std::string& text, const std::string& key, std::size_t limit);
KeyedText SplitKey(std::string_view body);
/// The same for an issue's body, in which a person may have written below the key.
KeyedText SplitIssueKey(std::string_view body);

/// At most `limit` characters, saying so if it was cut.
std::string Fitted(const std::string& text, std::size_t limit);

/// Cut to what forges take. Refuses an empty one.
std::string FittedTitle(const std::string& title);

/// Whether bottega's marks count in what this author wrote.
bool IsTrusted(RepositoryApi& api, const sdk::Author& author);

/// The comment with its key split off. A stranger's key is not believed.
sdk::Comment CommentOf(RepositoryApi& api, sdk::Comment written);
/// From a REST row.
sdk::Comment CommentFrom(RepositoryApi& api, JsonView row);

/// On an issue or a pull request.
json::array CommentRows(RepositoryApi& api, const std::string& number);
/// Without bottega's records.
sdk::Comments ListComments(RepositoryApi& api, const std::string& number);
sdk::Comment AddComment(RepositoryApi& api, const std::string& number, const std::string& body,
                        const std::string& key);

}  // namespace bottega::rest
