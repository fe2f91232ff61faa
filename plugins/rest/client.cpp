#include "rest/client.hpp"

#include <chrono>
#include <ctime>
#include <thread>
#include <utility>

#include "rest/log_tail.hpp"

namespace bottega::rest {
namespace {

constexpr int kAttempts = 4;
constexpr double kFirstBackOffSeconds = 0.2;
constexpr double kLateCreateSeconds = 2;
constexpr std::int64_t kMinute = 60;
constexpr std::int64_t kDay = kMinute * 60 * 24;
/// A longer wait is the caller's to make, who may have other work meanwhile.
constexpr std::int64_t kLongestWaitSeconds = 130;
constexpr std::int64_t kRefusalLastsSeconds = 5 * kMinute;
constexpr std::size_t kMostCachedBytes = std::size_t{64} << 20;
constexpr std::size_t kMostPages = 10000;

/// The seconds to wait, if the answer says that a rate limit was hit.
std::optional<std::int64_t> RateLimitWait(const Response& response, int attempt) {
  // GitHub says this of content that was made too quickly.
  const bool is_abuse =
      response.status == 422 && response.body.find("\"abuse\"") != std::string::npos;
  if (response.status != 403 && response.status != 429 && !is_abuse) return std::nullopt;
  if (const auto after = NumberIn(response.Header("retry-after"))) return after;
  const auto reset = NumberIn(response.Header("x-ratelimit-reset"));
  if (reset && response.Header("x-ratelimit-remaining") == "0") {
    return std::max<std::int64_t>(*reset - std::time(nullptr), 0) + 1;
  }
  if (response.status == 403 && response.body.find("rate limit") == std::string::npos)
    return std::nullopt;
  return kMinute << attempt;
}

/// Only the query of the Link is followed, so a server cannot send the token elsewhere.
std::optional<std::string> NextPage(const std::string& path, const Response& response) {
  const std::string links = response.Header("link");
  const std::size_t relation = links.find("rel=\"next\"");
  if (relation == std::string::npos) return std::nullopt;
  const std::size_t close = links.rfind('>', relation);
  const std::size_t query = links.find('?', links.rfind('<', relation));
  if (close == std::string::npos || query >= close) return std::nullopt;
  return path.substr(0, path.find('?')) + links.substr(query, close - query);
}

/// The seconds before the next attempt, after a server's error or no answer at all.
double BackOff(const Response& response, int attempt) {
  const auto after = NumberIn(response.Header("retry-after"));
  if (!after) return kFirstBackOffSeconds * attempt * attempt;
  return static_cast<double>(std::min(*after, kLongestWaitSeconds));
}

std::string ComplaintIn(const std::string& body) {
  const auto parser = std::make_unique<sdk::JsonLines>();
  const JsonView reply = parser->Parse(body);
  std::string complaint = reply["message"].string();
  for (const JsonView error : reply["errors"].items()) {
    complaint.append(complaint.empty() ? "" : ": ").append(error.text());
    complaint.append(error["message"].text());
    if (error["code"].exists() && !error["message"].exists())
      complaint.append(error["field"].text()).append(" ").append(error["code"].text());
  }
  return complaint;
}

/// A 403 comes to one who is signed in.
std::string CureForRefusal(const Response& response, const std::string& complaint,
                           const std::string& sign_in_hint) {
  if (complaint.find("GitHub Actions is not permitted") != std::string::npos)
    return "allow that under the repository's Settings, Actions, General; or use another token";
  if (!response.Header("x-github-sso").empty())
    return "authorize the token for the organization's single sign-on";
  const std::string rights = response.Header("x-accepted-github-permissions");
  if (!rights.empty()) return "give the token this permission: " + rights;
  return "the account or its token lacks a right. Grant it, or " + sign_in_hint;
}

}  // namespace

Client::Client(const sdk::Host& host, std::unique_ptr<Transport> transport, ClientOptions options)
    : host_(host), transport_(std::move(transport)), options_(std::move(options)) {}

json::value Client::Get(const std::string& path) { return Read(path).value; }

std::optional<json::value> Client::Find(const std::string& path) {
  try {
    return Get(path);
  } catch (const HttpError& error) {
    if (error.status() != BOTTEGA_NOT_FOUND) throw;
    return std::nullopt;
  }
}

std::string Client::GetText(const std::string& path, std::size_t most_bytes) {
  return TailOf(WithRetries({.path = path, .wants_text = true}).response.body, most_bytes);
}

json::array Client::GetAll(const std::string& path, const std::string& key) {
  if (auto rows = GetAllWithin(kMostPages, path, key)) return std::move(*rows);
  throw sdk::Error(BOTTEGA_UNAVAILABLE, options_.name + " gives pages without end");
}

std::optional<json::array> Client::GetAllWithin(std::size_t most_pages, const std::string& path,
                                                const std::string& key) {
  json::array rows;
  std::optional<std::string> next = path;
  for (std::size_t number = 1; next; ++number) {
    if (number > most_pages) return std::nullopt;
    Answer page = Read(*next);
    json::value& list =
        !key.empty() && page.value.is_object() ? page.value.get_object()[key] : page.value;
    if (!list.is_array() && !list.is_null())
      throw sdk::Error(BOTTEGA_UNAVAILABLE, options_.name + "'s answer is not a list");
    json::array found = list.is_array() ? std::move(list.get_array()) : json::array();
    next = NextPage(path, page.response);
    // A full last page can gain a successor without changing, and a 304 would hide that.
    if (!next && page.is_cached && !found.empty() && found.size() == options_.page_size) {
      const bool has_query = path.find('?') != std::string::npos;
      next = path + (has_query ? "&page=" : "?page=") + std::to_string(number + 1);
    }
    for (json::value& row : found) rows.push_back(std::move(row));
  }
  return rows;
}

std::optional<json::array> Client::GetAllIfAllowed(const std::string& path,
                                                   const std::string& key) {
  std::unique_lock lock(mutex_);
  if (refused_until_.contains(path) && std::time(nullptr) < refused_until_.at(path))
    return std::nullopt;
  lock.unlock();
  try {
    return GetAll(path, key);
  } catch (const HttpError& error) {
    if (error.status() != BOTTEGA_NOT_FOUND && error.http_status() != 403) throw;
    lock.lock();
    refused_until_[path] = std::time(nullptr) + kRefusalLastsSeconds;
    return std::nullopt;
  }
}

json::value Client::GetIfAllowed(const std::string& path) {
  try {
    return Get(path);
  } catch (const HttpError& error) {
    if (error.status() != BOTTEGA_NOT_FOUND && error.http_status() != 403) throw;
    return nullptr;
  }
}

json::value Client::Send(const std::string& method, const std::string& path,
                         const json::value& body) {
  return SendOnce(method, path, body, {});
}

json::value Client::Query(const std::string& path, const json::value& body) {
  return WithRetries({"POST", path, json::serialize(body)}).value;
}

json::value Client::SendOnce(const std::string& method, const std::string& path,
                             const json::value& body, const Look& look) {
  PaceWrites();
  return WithRetries({method, path, body.is_null() ? "" : json::serialize(body)}, look).value;
}

Client::Answer Client::Read(const std::string& path) {
  Request request{.path = path};
  std::optional<Response> cached;
  {
    const std::scoped_lock lock(mutex_);
    if (cache_.contains(path)) cached = cache_.at(path);
  }
  if (cached) request.headers["If-None-Match"] = cached->Header("etag");
  Answer answer = WithRetries(request);
  if (answer.response.status == 304 && cached) return {*cached, Parsed(request, *cached), true};
  if (!answer.response.Header("etag").empty()) Remember(path, answer.response);
  return answer;
}

void Client::Remember(const std::string& path, const Response& response) {
  const std::scoped_lock lock(mutex_);
  if (cached_bytes_ > kMostCachedBytes) {
    cache_.clear();
    cached_bytes_ = 0;
  }
  Response& kept = cache_[path];
  cached_bytes_ = cached_bytes_ - kept.body.size() + response.body.size();
  kept = response;
}

Client::Answer Client::WithRetries(const Request& request, const Look& look) {
  for (int attempt = 1;; ++attempt) {
    Response response;
    try {
      response = WithinRateLimit(request);
      if (response.status == 304 && request.headers.contains("If-None-Match")) return {response};
      if (response.status >= 300) throw ErrorFor(response);
      return {response, Parsed(request, response)};
    } catch (const sdk::Error& error) {
      const bool is_passing = error.status() == BOTTEGA_UNAVAILABLE;
      // What stands in the way of a repeated write may be its own first attempt, landing late.
      const bool may_have_landed = attempt > 1 && error.status() == BOTTEGA_CONFLICT;
      if (!is_passing && !may_have_landed) throw;
      host_.Debug(error.what());
      if (is_passing) Pause(BackOff(response, attempt < kAttempts ? attempt : 0));
      if (auto found = look ? look() : std::nullopt) return {.value = std::move(*found)};
      if (!is_passing || attempt == kAttempts) throw;
      if (!look || request.method != "POST" || attempt > 1) continue;
      // A server may finish a create after its gateway has given up, and nothing stops a second.
      Pause(kLateCreateSeconds);
      if (auto found = look()) return {.value = std::move(*found)};
    }
  }
}

Response Client::WithinRateLimit(const Request& request) {
  for (int attempt = 0;; ++attempt) {
    WaitForRateLimit(attempt < kAttempts);
    Response response = transport_->Send(request);
    host_.Debug(request.method + " " + request.path + ": " + std::to_string(response.status));
    const auto wait = RateLimitWait(response, attempt);
    if (!wait) return response;
    const std::scoped_lock lock(mutex_);
    limited_until_ = std::max(limited_until_, std::time(nullptr) + std::min(*wait, kDay));
  }
}

void Client::WaitForRateLimit(bool can_wait) {
  std::unique_lock lock(mutex_);
  const std::int64_t until = limited_until_;
  lock.unlock();
  const std::int64_t wait = std::max<std::int64_t>(until - std::time(nullptr), 0);
  const std::string message = options_.name + "'s rate limit is reached";
  if (!can_wait || wait > kLongestWaitSeconds) {
    throw sdk::Error(
        BOTTEGA_RATE_LIMITED,
        {.message = message,
         .hint = "run the command again in " + std::to_string(wait / kMinute + 1) + " minute(s)",
         .retry_at = until});
  }
  if (wait == 0) return;
  host_.Warn(message + "; waiting " + std::to_string(wait) + " s");
  Pause(static_cast<double>(wait));
}

void Client::PaceWrites() {
  if (!options_.paces_writes) return;
  const auto now = std::chrono::steady_clock::now();
  std::unique_lock lock(mutex_);
  const auto turn = std::max(now, next_write_);
  next_write_ = turn + std::chrono::seconds(1);
  lock.unlock();
  if (turn > now) Pause(std::chrono::duration<double>(turn - now).count());
}

void Client::Pause(double seconds) const {
  using Seconds = std::chrono::duration<double>;
  for (double left = seconds; left > 0 && !host_.ShouldStop(); left -= 1) {
    std::this_thread::sleep_for(Seconds(std::min(left, 1.0)));
  }
  if (host_.ShouldStop()) throw sdk::Error(BOTTEGA_UNAVAILABLE, "the call was cancelled");
}

HttpError Client::ErrorFor(const Response& response) const {
  const int status = response.status;
  const std::string complaint = ComplaintIn(response.body);
  const auto error = [&](bottega_status kind, const std::string& hint) {
    return HttpError(
        status, kind,
        {options_.name + " answered " + std::to_string(status) + " " + complaint, hint});
  };
  if (status == 401) return error(BOTTEGA_UNAUTHORIZED, options_.sign_in_hint);
  if (status == 403)
    return error(BOTTEGA_UNAUTHORIZED, CureForRefusal(response, complaint, options_.sign_in_hint));
  if (status == 410 && complaint.find("disabled") != std::string::npos)
    return error(BOTTEGA_UNSUPPORTED, kCureForNoIssues);
  if (status == 404 || status == 410) {
    return error(BOTTEGA_NOT_FOUND, "check the name; if it is private, " + options_.sign_in_hint);
  }
  if (status == 407) return error(BOTTEGA_UNAUTHORIZED, "give the proxy's login in its address");
  if (status < 400) return error(BOTTEGA_INVALID, "check the API's address and any proxy");
  if (status >= 500 || status == 408) return error(BOTTEGA_UNAVAILABLE, "run the command again");
  const bool is_duplicate = complaint.find("already exists") != std::string::npos ||
                            complaint.find("already_exists") != std::string::npos;
  if (status == 405 || status == 409 || status == 412 || is_duplicate) {
    return error(BOTTEGA_CONFLICT, "look at it on the forge, then run the command again");
  }
  return error(BOTTEGA_INVALID, "correct that, then run the command again");
}

json::value Client::Parsed(const Request& request, const Response& response) const {
  // An empty answer to a read must not pass for an empty list.
  const bool may_be_empty = request.method != "GET" || response.status == 204;
  if (request.wants_text || (response.body.empty() && may_be_empty)) return nullptr;
  boost::system::error_code error;
  json::value value = json::parse(response.body, error, {}, sdk::LenientParsing());
  if (!error) return value;
  throw sdk::Error(BOTTEGA_UNAVAILABLE, options_.name + "'s answer is not JSON",
                   "check the API's address and any proxy, then run the command again");
}

std::optional<json::value> RowWith(const json::array& rows, const char* key,
                                   const std::string& text) {
  for (const json::value& row : rows) {
    if (JsonView(&row)[key].text() == text) return row;
  }
  return std::nullopt;
}

}  // namespace bottega::rest
