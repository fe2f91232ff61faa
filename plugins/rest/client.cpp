#include "rest/client.hpp"

#include <charconv>
#include <chrono>
#include <ctime>
#include <thread>
#include <utility>

namespace bottega::rest {
namespace {

constexpr int kAttempts = 4;
constexpr double kFirstBackOffSeconds = 0.2;
constexpr std::int64_t kMinute = 60;
/// A longer wait is the caller's to make, who may have other work meanwhile.
constexpr std::int64_t kLongestWaitSeconds = 130;
constexpr std::size_t kMostCachedBytes = std::size_t{64} << 20;
constexpr int kMostPages = 10000;

std::optional<std::int64_t> NumberIn(const std::string& text) {
  std::int64_t number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc())
    return std::nullopt;
  return number;
}

/// The seconds to wait, if the answer says that a rate limit was hit.
std::optional<std::int64_t> RateLimitWait(const Response& response, int attempt) {
  if (response.status != 403 && response.status != 429) return std::nullopt;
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

std::string ComplaintIn(const std::string& body) {
  const auto parser = std::make_unique<sdk::JsonLines>();
  const JsonView reply = parser->Parse(body);
  std::string complaint = reply["message"].string();
  for (const JsonView error : reply["errors"].items()) {
    complaint.append(": ").append(error.text()).append(error["message"].text());
    if (!error["message"].exists())
      complaint.append(error["field"].text()).append(" ").append(error["code"].text());
  }
  return complaint;
}

}  // namespace

Client::Client(const sdk::Host& host, std::unique_ptr<Transport> transport, ClientOptions options)
    : host_(host), transport_(std::move(transport)), options_(std::move(options)) {}

json::value Client::Get(const std::string& path) { return Parsed(Read(path)); }

std::optional<json::value> Client::Find(const std::string& path) {
  try {
    return Get(path);
  } catch (const HttpError& error) {
    if (error.status() != BOTTEGA_NOT_FOUND) throw;
    return std::nullopt;
  }
}

std::string Client::GetText(const std::string& path) { return WithRetries({.path = path}).body; }

json::array Client::GetAll(const std::string& path, const std::string& key) {
  json::array rows;
  std::optional<std::string> next = path;
  for (int pages = 0; next; ++pages) {
    if (pages == kMostPages)
      throw sdk::Error(BOTTEGA_UNAVAILABLE, options_.name + " gives pages without end");
    const Response response = Read(*next);
    json::value page = Parsed(response);
    json::value& list = !key.empty() && page.is_object() ? page.get_object()[key] : page;
    json::array found = list.is_array() ? std::move(list.get_array()) : json::array();
    const std::string read = *std::exchange(next, NextPage(path, response));
    // A full last page can gain a successor without changing, and a 304 would hide that.
    if (!next && found.size() >= options_.page_size) Forget(read);
    for (json::value& row : found) rows.push_back(std::move(row));
  }
  return rows;
}

json::value Client::Send(const std::string& method, const std::string& path,
                         const json::value& body) {
  PaceWrites();
  return Parsed(WithRetries({method, path, body.is_null() ? "" : json::serialize(body)}));
}

json::value Client::Query(const std::string& path, const json::value& body) {
  return Parsed(WithRetries({"POST", path, json::serialize(body)}));
}

json::value Client::SendOnce(const std::string& method, const std::string& path,
                             const json::value& body, const Look& look) {
  PaceWrites();
  std::optional<json::value> found;
  const Response response = WithRetries({method, path, json::serialize(body)}, [&] {
    found = look();
    return found.has_value();
  });
  return found ? *found : Parsed(response);
}

void Client::Forget(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  cache_.erase(path);
}

Response Client::Read(const std::string& path) {
  Request request{.path = path};
  std::optional<Response> cached;
  {
    const std::scoped_lock lock(mutex_);
    if (cache_.contains(path)) cached = cache_.at(path);
  }
  if (cached) request.headers["If-None-Match"] = cached->Header("etag");
  Response response = WithRetries(request);
  if (response.status == 304 && cached) return *cached;
  if (response.Header("etag").empty()) return response;
  const std::scoped_lock lock(mutex_);
  cached_bytes_ += response.body.size();
  if (cached_bytes_ > kMostCachedBytes) {
    cache_.clear();
    cached_bytes_ = 0;
  }
  return cache_[path] = response;
}

Response Client::WithRetries(const Request& request, const std::function<bool()>& is_done) {
  for (int attempt = 1;; ++attempt) {
    try {
      Response response = WithinRateLimit(request);
      if (response.status >= 400) throw ErrorFor(response);
      return response;
    } catch (const sdk::Error& error) {
      if (error.status() != BOTTEGA_UNAVAILABLE) throw;
      host_.Debug(error.what());
      if (attempt < kAttempts) Pause(kFirstBackOffSeconds * attempt * attempt);
      if (is_done && is_done()) return {};
      if (attempt == kAttempts) throw;
    }
  }
}

Response Client::WithinRateLimit(const Request& request) {
  for (int attempt = 0;; ++attempt) {
    Response response = transport_->Send(request);
    host_.Debug(request.method + " " + request.path + ": " + std::to_string(response.status));
    const auto wait = RateLimitWait(response, attempt);
    if (!wait) return response;
    const std::string message = options_.name + "'s rate limit is reached";
    if (*wait > kLongestWaitSeconds || attempt + 1 == kAttempts) {
      throw sdk::Error(
          BOTTEGA_RATE_LIMITED,
          {.message = message,
           .hint = "run the command again in " + std::to_string(*wait / kMinute + 1) + " minute(s)",
           .retry_at = std::time(nullptr) + *wait});
    }
    host_.Warn(message + "; waiting " + std::to_string(*wait) + " s");
    Pause(static_cast<double>(*wait));
  }
}

void Client::PaceWrites() {
  if (options_.writes_per_minute == 0) return;
  std::int64_t turn = std::time(nullptr);
  {
    const std::scoped_lock lock(mutex_);
    if (write_times_.size() == options_.writes_per_minute) {
      turn = std::max(turn, write_times_.front() + kMinute);
      write_times_.pop_front();
    }
    write_times_.push_back(turn);
  }
  Pause(static_cast<double>(turn - std::time(nullptr)));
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
  if (status == 401 || status == 403) return error(BOTTEGA_UNAUTHORIZED, options_.sign_in_hint);
  if (status == 404 || status == 410) {
    return error(BOTTEGA_NOT_FOUND, "check the name; if it is private, " + options_.sign_in_hint);
  }
  if (status >= 500 || status == 408) return error(BOTTEGA_UNAVAILABLE, "run the command again");
  const bool is_duplicate = complaint.find("already exists") != std::string::npos ||
                            complaint.find("already_exists") != std::string::npos;
  if (status == 405 || status == 409 || status == 412 || is_duplicate) {
    return error(BOTTEGA_CONFLICT, "look at it on the forge, then run the command again");
  }
  return error(BOTTEGA_INVALID, "correct that, then run the command again");
}

json::value Client::Parsed(const Response& response) const {
  if (response.body.empty()) return nullptr;
  json::error_code error;
  json::value value = json::parse(response.body, error, {}, sdk::LenientParsing());
  if (!error) return value;
  throw sdk::Error(BOTTEGA_UNAVAILABLE, options_.name + "'s answer is not JSON",
                   "check the API's address and any proxy, then run the command again");
}

}  // namespace bottega::rest
