#include "reviews.hpp"

#include "common/text.hpp"
#include "rest/comments.hpp"
#include "rest/times.hpp"

namespace bottega::gitea {
namespace {

struct Place {
  std::string path;
  std::int64_t new_line = 0;
  std::int64_t old_line = 0;  ///< For a line that the change removed.
  bool operator==(const Place&) const = default;
};

struct Remark {
  sdk::Comment comment;
  Place place;
  std::int64_t review = 0;
  bool is_resolved = false;  ///< Gitea marks the first remark of a conversation.
};

using Conversation = std::vector<Remark>;

std::string ReviewsPath(std::int64_t pull) { return "/pulls/" + std::to_string(pull) + "/reviews"; }

std::string ReviewPath(Api& api, std::int64_t pull, JsonView review) {
  return api.Path(ReviewsPath(pull) + "/" + std::to_string(review["id"].number().value_or(0)));
}

/// Nothing for a draft of a review, or a request for one.
std::optional<sdk::ReviewState> ReviewStateOf(JsonView review) {
  const std::string_view state = review["state"].text();
  if (state == "APPROVED") return sdk::ReviewState::kApproved;
  if (state == "REQUEST_CHANGES") return sdk::ReviewState::kChangesRequested;
  if (state == "COMMENT") return sdk::ReviewState::kCommented;
  return std::nullopt;
}

std::vector<Remark> RemarksIn(Api& api, std::int64_t pull, JsonView review) {
  std::vector<Remark> remarks;
  if (review["comments_count"].count() == 0) return remarks;
  for (const json::value& row : api.client().GetAll(ReviewPath(api, pull, review) + "/comments")) {
    const JsonView remark(&row);
    remarks.push_back({.comment = rest::CommentFrom(api, remark),
                       .place = {remark["path"].string(), remark["position"].count(),
                                 remark["original_position"].count()},
                       .review = review["id"].number().value_or(0),
                       .is_resolved = remark["resolver"].exists()});
  }
  return remarks;
}

/// A reply from the web stays in the review that it answers. One from the API comes in a review of
/// its own, and so does a new point about a line whose earlier one was resolved.
Conversation* ConversationFor(const Remark& remark, std::vector<Conversation>& conversations) {
  Conversation* open = nullptr;
  Conversation* last = nullptr;
  for (Conversation& conversation : conversations) {
    if (conversation.front().place != remark.place) continue;
    if (std::ranges::count(conversation, remark.review, &Remark::review) > 0) return &conversation;
    if (!conversation.front().is_resolved) open = &conversation;
    last = &conversation;
  }
  if (remark.is_resolved) return nullptr;
  return open != nullptr || remark.comment.key.empty() ? open : last;
}

std::vector<Conversation> ConversationsOn(Api& api, std::int64_t pull) {
  std::map<std::int64_t, Remark> oldest_first;
  for (const json::value& review : api.List(ReviewsPath(pull))) {
    if (!ReviewStateOf(JsonView(&review))) continue;
    for (const Remark& remark : RemarksIn(api, pull, JsonView(&review)))
      oldest_first[rest::NumberIn(remark.comment.id).value_or(0)] = remark;
  }
  std::vector<Conversation> conversations;
  for (const auto& [id, remark] : oldest_first) {
    Conversation* conversation = ConversationFor(remark, conversations);
    (conversation != nullptr ? *conversation : conversations.emplace_back()).push_back(remark);
  }
  return conversations;
}

std::optional<sdk::Comment> ReplyWithKey(const std::vector<Conversation>& conversations,
                                         const Place& place, const std::string& key) {
  for (const Conversation& conversation : conversations) {
    for (const Remark& remark : conversation) {
      if (remark.place == place && remark.comment.key == key) return remark.comment;
    }
  }
  return std::nullopt;
}

/// Posting a review also publishes the account's unfinished one. One that holds only bottega's
/// remarks is what a broken call left, and is dropped; a person's is theirs to finish.
void ClearUnfinishedReview(Api& api, std::int64_t pull) {
  for (const json::value& row : api.List(ReviewsPath(pull))) {
    const JsonView review(&row);
    if (review["state"].text() != "PENDING" || review["user"]["login"].text() != api.Account())
      continue;
    const auto is_by_hand = [](const Remark& remark) { return remark.comment.key.empty(); };
    if (!review["body"].text().empty() ||
        std::ranges::any_of(RemarksIn(api, pull, review), is_by_hand)) {
      throw sdk::Error(BOTTEGA_CONFLICT,
                       "a reply would publish the unfinished review of " + api.Account(),
                       "submit or delete it at " + review["pull_request_url"].string());
    }
    api.client().Send("DELETE", ReviewPath(api, pull, review));
  }
}

}  // namespace

sdk::Reviews ReviewsOn(Api& api, std::int64_t pull) {
  sdk::Reviews listed;
  for (const json::value& row : api.List(ReviewsPath(pull))) {
    const JsonView review(&row);
    const auto state = ReviewStateOf(review);
    if (!state) continue;
    listed.reviews.push_back(
        {.id = std::to_string(review["id"].number().value_or(0)),
         .author = api.AuthorOf(review),
         .state = review["dismissed"].is_true() ? sdk::ReviewState::kDismissed : *state,
         .body = review["body"].string(),
         .commit = review["commit_id"].string(),
         .submitted_at = rest::InUtc(review["submitted_at"].text())});
  }
  return listed;
}

sdk::Threads ThreadsOn(Api& api, std::int64_t pull) {
  sdk::Threads listed;
  for (const Conversation& conversation : ConversationsOn(api, pull)) {
    const Remark& first = conversation.front();
    sdk::Thread thread{
        .id = first.comment.id, .path = first.place.path, .resolved = first.is_resolved};
    const std::int64_t line = std::max(first.place.new_line, first.place.old_line);
    if (line > 0) thread.line = line;
    for (const Remark& remark : conversation) thread.comments.push_back(remark.comment);
    listed.threads.push_back(std::move(thread));
  }
  return listed;
}

sdk::Comment Reply(Api& api, const sdk::ReplyToThread& request) {
  const std::string key = common::KeyOrRandom(request.key);
  const std::vector<Conversation> conversations = ConversationsOn(api, request.number);
  const auto thread =
      std::ranges::find(conversations, request.thread,
                        [](const Conversation& each) { return each.front().comment.id; });
  if (thread == conversations.end())
    throw sdk::Error(BOTTEGA_NOT_FOUND, "there is no thread " + request.thread);
  const Place& place = thread->front().place;
  std::optional<sdk::Comment> reply = ReplyWithKey(conversations, place, key);
  if (reply) return *reply;

  ClearUnfinishedReview(api, request.number);
  const json::object remark{{"path", place.path},
                            {"new_position", place.new_line},
                            {"old_position", place.old_line},
                            {"body", rest::WithKey(request.body, key, api.max_body_characters())}};
  const rest::Client::Look look = [&]() -> std::optional<json::value> {
    reply = ReplyWithKey(ConversationsOn(api, request.number), place, key);
    if (reply) return json::value();
    ClearUnfinishedReview(api, request.number);
    return std::nullopt;
  };
  api.client().SendOnce("POST", api.Path(ReviewsPath(request.number)),
                        json::object{{"event", "COMMENT"}, {"comments", json::array{remark}}},
                        look);
  if (!reply) look();
  if (!reply) throw sdk::Error(BOTTEGA_UNAVAILABLE, "the reply was sent, and is not on the thread");
  return *reply;
}

}  // namespace bottega::gitea
