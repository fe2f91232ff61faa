#include "github_api/pulls.hpp"

#include "github_api/checks.hpp"
#include "rest/comments.hpp"
#include "rest/pull_requests.hpp"

namespace bottega::github {
namespace {

constexpr int kMergeAttempts = 10;
constexpr double kMergeBackOffSeconds = 0.2;

constexpr const char* kMarkReady = R"(mutation($id: ID!) {
  markPullRequestReadyForReview(input: {pullRequestId: $id}) { pullRequest { isDraft } }
})";
constexpr const char* kMarkDraft = R"(mutation($id: ID!) {
  convertPullRequestToDraft(input: {pullRequestId: $id}) { pullRequest { isDraft } }
})";

sdk::Mergeability MergeabilityOf(Repository& repository, JsonView row) {
  using enum sdk::Mergeability;
  if (row["state"].text() != "open" || !row["mergeable"].exists()) return kUnknown;
  if (!row["mergeable"].is_true()) return kConflicting;
  const std::string_view state = row["mergeable_state"].text();
  if (state == "unknown") return kUnknown;
  if (state == "blocked" || row["draft"].is_true()) return kBlocked;
  // Some check has not passed, and it may be one that the token cannot see.
  if (state == "unstable" && !CanReadCheckRuns(repository, row["head"]["sha"].string()))
    return kBlocked;
  return repository.HasMergeQueue(row["base"]["ref"].string()) ? kBlocked : kMergeable;
}

/// Newest first. The filter cannot tell apart two repositories of one owner.
json::array RowsFrom(Repository& repository, const Repository& head, const std::string& branch) {
  const std::string filter = "&head=" + rest::PercentEncoded(head.owner() + ":" + branch);
  json::array rows;
  for (json::value& row : repository.client().GetAll(
           repository.Path("/pulls?state=all&" + repository.PageQuery() + filter))) {
    const JsonView source = JsonView(&row)["head"];
    if (source["ref"].text() == branch && IdOf(source["repo"]) == head.id())
      rows.push_back(std::move(row));
  }
  return rows;
}

json::object ChangesIn(const Repository& repository, const sdk::EditPull& request,
                       const sdk::Pull& before) {
  json::object changes;
  if (request.title) changes["title"] = rest::FittedTitle(*request.title);
  if (request.body) changes["body"] = rest::Fitted(*request.body, repository.max_body_characters());
  if (request.base && *request.base != before.base) changes["base"] = *request.base;
  if (request.closed && *request.closed != (before.state != sdk::PullState::kOpen))
    changes["state"] = *request.closed ? "closed" : "open";
  return changes;
}

/// The commit that landed it; nothing when the base moved under GitHub, which then says to retry.
std::optional<std::string> TryMerge(Repository& repository, const sdk::MergePull& request,
                                    const std::string& base) {
  const std::string path = rest::PullPath(repository, request.number);
  const sdk::MergeMethod method = repository.MergeMethodFor(base, request.method);
  json::object merge{{"sha", request.expected_head}, {"merge_method", sdk::NameOf(method)}};
  if (!request.title.empty()) merge["commit_title"] = request.title;
  if (!request.message.empty()) merge["commit_message"] = request.message;
  const rest::Client::Look look = [&]() -> std::optional<json::value> {
    const sdk::Pull pull = AssessPull(repository, request.number);
    rest::RequireAsExpected(pull, request);
    if (pull.state != sdk::PullState::kMerged) return std::nullopt;
    return json::object{{"sha", pull.merge_commit}};
  };
  try {
    const json::value result = repository.client().SendOnce("PUT", path + "/merge", merge, look);
    return JsonView(&result)["sha"].string();
  } catch (const rest::HttpError& error) {
    if (std::string_view(error.what()).find("Base branch was modified") == std::string_view::npos)
      throw;
    return std::nullopt;
  }
}

}  // namespace

sdk::Pull AssessPull(Repository& repository, std::int64_t number) {
  const json::value row = repository.client().Get(rest::PullPath(repository, number));
  sdk::Pull pull = rest::PullFrom(JsonView(&row));
  pull.mergeability = MergeabilityOf(repository, JsonView(&row));
  // "behind" is given only where a rule wants the branch up to date.
  pull.needs_latest_base =
      JsonView(&row)["mergeable_state"].text() == "behind" ||
      (pull.state == sdk::PullState::kOpen && repository.WantsLatestBase(pull.base));
  return pull;
}

sdk::Pulls PullsFrom(Repository& repository, const Repository& head, const std::string& branch) {
  sdk::Pulls found;
  for (const json::value& row : RowsFrom(repository, head, branch))
    found.pulls.push_back(rest::PullFrom(JsonView(&row)));
  return found;
}

sdk::Pull Open(Repository& repository, const Repository& head, const sdk::OpenPull& request) {
  const bool is_fork = head.id() != repository.id();
  json::object pull{{"title", rest::FittedTitle(request.title)},
                    {"head", is_fork ? head.owner() + ":" + request.head : request.head},
                    {"base", request.base},
                    {"body", rest::Fitted(request.body, repository.max_body_characters())},
                    {"draft", request.draft}};
  if (is_fork && head.owner() == repository.owner())
    pull["head_repo"] = head.owner() + "/" + head.name();
  const rest::Client::Look look = [&]() -> std::optional<json::value> {
    for (const json::value& row : RowsFrom(repository, head, request.head)) {
      const sdk::Pull found = rest::PullFrom(JsonView(&row));
      if (found.state == sdk::PullState::kOpen && found.base == request.base) return row;
    }
    return std::nullopt;
  };
  const json::value row =
      repository.client().SendOnce("POST", repository.Path("/pulls"), pull, look);
  return rest::PullFrom(JsonView(&row));
}

sdk::Pull Edit(Repository& repository, const sdk::EditPull& request) {
  const std::string path = rest::PullPath(repository, request.number);
  const json::value row = repository.client().Get(path);
  const sdk::Pull before = rest::PullFrom(JsonView(&row));
  const json::object changes = ChangesIn(repository, request, before);
  const auto set_draft = [&] {
    if (request.draft.value_or(before.draft) == before.draft) return;
    repository.connection().Mutate(before.draft ? kMarkReady : kMarkDraft,
                                   {{"id", JsonView(&row)["node_id"].string()}});
  };
  // Only an open one can become a draft, or stop being one.
  const bool closes = request.closed.value_or(false);
  if (closes) set_draft();
  if (!changes.empty()) repository.client().Send("PATCH", path, changes);
  if (!closes) set_draft();
  rest::ChangeLabels(repository, std::to_string(request.number), request.add_labels,
                     request.remove_labels);
  const json::value after = repository.client().Get(path);
  return rest::PullFrom(JsonView(&after));
}

// An administrator's merge passes over the rules unasked, so it waits to learn what they say. It
// never joins a merge queue, which would land a commit that nobody proved.
sdk::Pull Merge(Repository& repository, const sdk::MergePull& request) {
  for (int attempt = 1; attempt <= kMergeAttempts; ++attempt) {
    sdk::Pull pull = AssessPull(repository, request.number);
    rest::RequireAsExpected(pull, request);
    if (pull.state == sdk::PullState::kMerged) return pull;
    if (pull.mergeability == sdk::Mergeability::kBlocked) {
      throw rest::CannotMerge(pull, repository.HasMergeQueue(pull.base)
                                        ? "has to go through the merge queue of " + pull.base
                                        : "is held up by a rule, such as a required approval");
    }
    const bool is_known = pull.mergeability == sdk::Mergeability::kMergeable;
    if (const auto commit = is_known ? TryMerge(repository, request, pull.base) : std::nullopt) {
      // A read straight after the merge may not show it yet.
      pull.state = sdk::PullState::kMerged;
      pull.merge_commit = *commit;
      pull.mergeability = sdk::Mergeability::kUnknown;
      return pull;
    }
    repository.client().Pause(kMergeBackOffSeconds * attempt);
  }
  throw sdk::Error(BOTTEGA_UNAVAILABLE,
                   "GitHub is still working out whether pull request " +
                       std::to_string(request.number) + " can be merged",
                   "run the command again");
}

}  // namespace bottega::github
