// What every forge's API needs on top of a transport: retries, rate limits, paging and caching.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>

#include <bottega/json_lines.hpp>

#include "rest/transport.hpp"

namespace bottega::rest {

namespace json = boost::json;
using sdk::JsonView;

inline constexpr const char* kCureForNoIssues =
    R"(turn issues on in the repository's settings, or name another "tracker" in bottega.json)";

/// The server answered, and refused.
class HttpError : public sdk::Error {
 public:
  HttpError(int http_status, bottega_status status, sdk::Problem problem)
      : sdk::Error(status, std::move(problem)), http_status_(http_status) {}
  int http_status() const { return http_status_; }

 private:
  int http_status_;
};

struct ClientOptions {
  std::string name;  ///< Of the server, for messages.
  std::string sign_in_hint;
  std::size_t page_size = 0;  ///< The rows of a full page.
  bool paces_writes = false;  ///< To one a second.
};

/// Several threads may use it at once. Its methods throw sdk::Error.
class Client {
 public:
  using Look = std::function<std::optional<json::value>()>;

  Client(const sdk::Host& host, std::unique_ptr<Transport> transport, ClientOptions options);

  /// A conditional request, when the path was read before.
  json::value Get(const std::string& path);
  /// Nothing for a 404.
  std::optional<json::value> Find(const std::string& path);
  /// At most the last `most_bytes` of it, as UTF-8.
  std::string GetText(const std::string& path, std::size_t most_bytes = std::string::npos);
  /// The rows of every page. `key` names the list, when a page is an object.
  json::array GetAll(const std::string& path, const std::string& key = "");
  /// The same, or nothing if there are more pages.
  std::optional<json::array> GetAllWithin(std::size_t most_pages, const std::string& path,
                                          const std::string& key = "");
  /// For a list that one can do without: nothing when the server lacks it or the token may not see
  /// it. A refusal counts against the rate limit, so it is remembered for a while.
  std::optional<json::array> GetAllIfAllowed(const std::string& path, const std::string& key = "");
  /// The same for one thing: null in those cases.
  json::value GetIfAllowed(const std::string& path);

  /// For a request that can safely be made twice.
  json::value Send(const std::string& method, const std::string& path,
                   const json::value& body = nullptr);
  /// The same for a POST that only reads, such as a GraphQL query.
  json::value Query(const std::string& path, const json::value& body);

  /// For one that cannot. When its fate is unknown, `look` is asked for its result before it is
  /// tried again.
  json::value SendOnce(const std::string& method, const std::string& path, const json::value& body,
                       const Look& look);

  /// Waits for the turn of the next write. Send and SendOnce do that themselves.
  void PaceWrites();
  /// Throws when the call is cancelled meanwhile.
  void Pause(double seconds) const;
  void Warn(const std::string& text) const { host_.Warn(text); }

 private:
  struct Answer {
    Response response;
    json::value value;
    bool is_cached = false;
  };

  Answer Read(const std::string& path);
  void Remember(const std::string& path, const Response& response);
  Answer WithRetries(const Request& request, const Look& look = {});
  Response WithinRateLimit(const Request& request);
  void WaitForRateLimit(bool can_wait);
  HttpError ErrorFor(const Response& response) const;
  json::value Parsed(const Request& request, const Response& response) const;

  sdk::Host host_;
  std::unique_ptr<Transport> transport_;
  ClientOptions options_;
  std::mutex mutex_;
  std::map<std::string, Response> cache_;
  std::size_t cached_bytes_ = 0;
  std::map<std::string, std::int64_t> refused_until_;
  std::int64_t limited_until_ = 0;  ///< Epoch seconds. No thread sends before then.
  std::chrono::steady_clock::time_point next_write_;
};

/// The first whose `key` is `text`.
std::optional<json::value> RowWith(const json::array& rows, const char* key,
                                   const std::string& text);

}  // namespace bottega::rest
