#include "rest/pull_author.hpp"

#include "rest/pull_requests.hpp"

namespace bottega::rest {

sdk::Pull WithAuthor(RepositoryApi& api, const sdk::GetPull& request, sdk::Pull pull) {
  if (!request.with_author) return pull;
  const json::value row = api.client().Get(PullPath(api, request.number));
  pull.author = api.AuthorOf(JsonView(&row));
  return pull;
}

}  // namespace bottega::rest
