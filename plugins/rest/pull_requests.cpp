#include "rest/pull_requests.hpp"

namespace bottega::rest {

std::string PullPath(const RepositoryApi& api, std::int64_t number) {
  return api.Path("/pulls/" + CheckedNumber(std::to_string(number)));
}

sdk::Pull PullFrom(JsonView row) {
  sdk::Pull pull{.number = row["number"].count(),
                 .url = row["html_url"].string(),
                 .title = row["title"].string(),
                 .body = row["body"].string(),
                 .head = row["head"]["ref"].string(),
                 .base = row["base"]["ref"].string(),
                 .draft = row["draft"].is_true(),
                 .head_commit = row["head"]["sha"].string(),
                 .labels = LabelsIn(row)};
  if (row["state"].text() == "closed") pull.state = sdk::PullState::kClosed;
  // Before then, merge_commit_sha is a trial merge.
  if (row["merged"].is_true() || row["merged_at"].exists()) {
    pull.state = sdk::PullState::kMerged;
    pull.merge_commit = row["merge_commit_sha"].string();
  }
  return pull;
}

sdk::Error CannotMerge(const sdk::Pull& pull, const std::string& why) {
  return {BOTTEGA_CONFLICT, "pull request " + std::to_string(pull.number) + " " + why,
          "look at it: " + pull.url};
}

void RequireAsExpected(const sdk::Pull& pull, const sdk::MergePull& request) {
  if (pull.head_commit != request.expected_head)
    throw CannotMerge(pull, "is at " + pull.head_commit + ", not at " + request.expected_head);
  if (pull.base != request.expected_base)
    throw CannotMerge(pull, "is for " + pull.base + ", not for " + request.expected_base);
  if (pull.state == sdk::PullState::kClosed) throw CannotMerge(pull, "is closed");
  if (pull.state == sdk::PullState::kOpen && pull.draft) throw CannotMerge(pull, "is a draft");
  if (pull.mergeability == sdk::Mergeability::kConflicting)
    throw CannotMerge(pull, "conflicts with " + pull.base);
}

std::vector<sdk::MergeMethod> MergeMethodsIn(JsonView row) {
  std::vector<sdk::MergeMethod> methods;
  // Of two keys, the first is GitHub's and the second Gitea's.
  if (row["allow_squash_merge"].is_true()) methods.push_back(sdk::MergeMethod::kSquash);
  if (row["allow_merge_commit"].is_true() || row["allow_merge_commits"].is_true())
    methods.push_back(sdk::MergeMethod::kMerge);
  if (row["allow_rebase_merge"].is_true() || row["allow_rebase"].is_true())
    methods.push_back(sdk::MergeMethod::kRebase);
  return methods;
}

sdk::ForgeInfo DescribeForge(RepositoryApi& api) {
  const json::value row = api.client().Get(api.Path(""));
  return {.account = api.Account(),
          .has_checks = true,
          .has_reviews = true,
          .max_body_characters = static_cast<std::int64_t>(api.max_body_characters()),
          .merge_methods = MergeMethodsIn(JsonView(&row))};
}

}  // namespace bottega::rest
