#include "github_api/reviews.hpp"

#include "common/text.hpp"
#include "rest/comments.hpp"
#include "rest/pull_requests.hpp"

namespace bottega::github {
namespace {

/// For each pull request: a few at once, then forty an hour.
constexpr int kQueriesAtOnce = 5;
constexpr std::chrono::seconds kQueryInterval{90};

constexpr const char* kThreadStates =
    R"(query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $after) {
        nodes { id isResolved comments(first: 1) { nodes { fullDatabaseId } } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
})";
constexpr const char* kResolveThread = R"(mutation($id: ID!) {
  resolveReviewThread(input: {threadId: $id}) { thread { isResolved } }
})";

struct ThreadState {
  std::string node_id;
  bool is_resolved = false;
};

/// By the id of each one's first comment.
std::map<std::string, ThreadState> ThreadStates(Repository& repository, std::int64_t pull) {
  std::map<std::string, ThreadState> states;
  json::object variables{
      {"owner", repository.owner()}, {"name", repository.name()}, {"number", pull}};
  for (bool has_more = true; has_more;) {
    const json::value data = repository.connection().Query(kThreadStates, variables);
    const JsonView page = JsonView(&data)["repository"]["pullRequest"]["reviewThreads"];
    for (const JsonView thread : page["nodes"].items()) {
      for (const JsonView first : thread["comments"]["nodes"].items()) {
        states[first["fullDatabaseId"].string()] = {thread["id"].string(),
                                                    thread["isResolved"].is_true()};
      }
    }
    const json::value cursor(page["pageInfo"]["endCursor"].text());
    has_more = page["pageInfo"]["hasNextPage"].is_true() && cursor != variables["after"];
    variables["after"] = cursor;
  }
  return states;
}

json::array RemarkRows(Repository& repository, std::int64_t pull) {
  return repository.client().GetAll(rest::PullPath(repository, pull) +
                                    "/comments?sort=created&direction=asc&" +
                                    repository.PageQuery());
}

std::vector<sdk::Thread> ThreadsIn(Repository& repository, const json::array& rows) {
  std::vector<sdk::Thread> threads;
  std::map<std::int64_t, std::size_t> places;
  for (const json::value& row : rows) {
    const JsonView remark(&row);
    const sdk::Comment comment = rest::CommentFrom(repository, remark);
    // Replies name the comment that began the thread, which may have been deleted since.
    const std::int64_t root = remark["in_reply_to_id"].number().value_or(IdOf(remark));
    const auto [place, is_new] = places.try_emplace(root, threads.size());
    if (is_new)
      threads.push_back(
          {.id = comment.id, .path = remark["path"].string(), .line = remark["line"].number()});
    threads[place->second].comments.push_back(comment);
    places.try_emplace(IdOf(remark), place->second);
  }
  return threads;
}

sdk::Error NoSuchThread(const std::string& thread, std::int64_t pull) {
  return {BOTTEGA_NOT_FOUND, "pull request " + std::to_string(pull) + " has no thread " + thread};
}

std::optional<sdk::Comment> ReplyWithKey(Repository& repository, const sdk::ReplyToThread& request,
                                         const std::string& key) {
  const std::vector<sdk::Thread> threads =
      ThreadsIn(repository, RemarkRows(repository, request.number));
  const auto thread = std::ranges::find(threads, request.thread, &sdk::Thread::id);
  if (thread == threads.end()) throw NoSuchThread(request.thread, request.number);
  const auto reply = std::ranges::find(thread->comments, key, &sdk::Comment::key);
  if (reply == thread->comments.end()) return std::nullopt;
  return *reply;
}

/// Nothing for one that is not submitted yet.
std::optional<sdk::ReviewState> ReviewStateOf(std::string_view state) {
  if (state == "APPROVED") return sdk::ReviewState::kApproved;
  if (state == "CHANGES_REQUESTED") return sdk::ReviewState::kChangesRequested;
  if (state == "DISMISSED") return sdk::ReviewState::kDismissed;
  if (state == "COMMENTED") return sdk::ReviewState::kCommented;
  return std::nullopt;
}

}  // namespace

sdk::Reviews ReviewsOn(Repository& repository, std::int64_t pull) {
  sdk::Reviews listed;
  for (const json::value& row : repository.client().GetAll(rest::PullPath(repository, pull) +
                                                           "/reviews?" + repository.PageQuery())) {
    const JsonView review(&row);
    const auto state = ReviewStateOf(review["state"].text());
    if (!state) continue;
    listed.reviews.push_back({.id = std::to_string(IdOf(review)),
                              .author = repository.AuthorOf(review),
                              .state = *state,
                              .body = review["body"].string(),
                              .commit = review["commit_id"].string(),
                              .submitted_at = review["submitted_at"].string()});
  }
  // GitHub lists a review by when it was begun, which may be before others that were sent first.
  std::ranges::sort(listed.reviews, {}, [](const sdk::Review& review) {
    return std::pair(review.submitted_at, rest::NumberIn(review.id));
  });
  return listed;
}

sdk::Comment Reply(Repository& repository, const sdk::ReplyToThread& request) {
  const std::string key = common::KeyOrRandom(request.key);
  std::optional<sdk::Comment> found;
  const rest::Client::Look look = [&]() -> std::optional<json::value> {
    found = ReplyWithKey(repository, request, key);
    if (!found) return std::nullopt;
    return json::value();
  };
  if (look()) return *found;
  const std::string body = rest::WithKey(request.body, key, repository.max_body_characters());
  const json::value row = repository.client().SendOnce(
      "POST",
      rest::PullPath(repository, request.number) + "/comments/" + request.thread + "/replies",
      json::object{{"body", body}}, look);
  return found ? *found : rest::CommentFrom(repository, JsonView(&row));
}

bool ThreadWatch::TakeFromRation(Seen& seen) {
  const Clock::time_point now = Clock::now();
  const Clock::time_point until = std::max(seen.ration_spent_until, now) + kQueryInterval;
  if (until > now + kQueriesAtOnce * kQueryInterval) return false;
  seen.ration_spent_until = until;
  return true;
}

sdk::Threads ThreadWatch::List(Repository& repository, std::int64_t pull) {
  const json::array rows = RemarkRows(repository, pull);
  sdk::Threads listed{ThreadsIn(repository, rows)};
  if (listed.threads.empty()) return listed;
  const std::size_t hash = std::hash<std::string>()(json::serialize(rows));
  const std::scoped_lock lock(mutex_);
  Seen& seen = seen_[{&repository, pull}];
  if (TakeFromRation(seen) || hash != seen.comments_hash) {
    seen.comments_hash = 0;  // Should the query fail, the next call makes it again.
    seen.resolved.clear();
    for (const auto& [id, state] : ThreadStates(repository, pull)) {
      if (state.is_resolved) seen.resolved.insert(id);
    }
    seen.comments_hash = hash;
  }
  for (sdk::Thread& thread : listed.threads) thread.resolved = seen.resolved.contains(thread.id);
  return listed;
}

void ThreadWatch::Resolve(Repository& repository, const sdk::ResolveThread& request) {
  const std::map<std::string, ThreadState> states = ThreadStates(repository, request.number);
  const auto state = states.find(request.thread);
  if (state == states.end()) throw NoSuchThread(request.thread, request.number);
  if (!state->second.is_resolved)
    repository.connection().Mutate(kResolveThread, {{"id", state->second.node_id}});
  const std::scoped_lock lock(mutex_);
  seen_[{&repository, request.number}].resolved.insert(request.thread);
}

}  // namespace bottega::github
