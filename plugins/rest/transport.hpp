#pragma once

#include <string>

#include <bottega/plugin.hpp>

namespace bottega::rest {

struct Request {
  std::string method = "GET";
  std::string path;  ///< Below the API's root, with its query and no slash in front.
  std::string body;  ///< JSON, or empty.
  sdk::Variables headers;
  bool wants_text = false;  ///< The answer is a log or the like, not JSON.
};

struct Response {
  int status = 0;
  sdk::Variables headers;  ///< With their names in lowercase.
  std::string body;

  /// Empty when there is none.
  std::string Header(const std::string& name) const {
    return headers.contains(name) ? headers.at(name) : "";
  }
};

/// Carries one request to one API. Several threads may use it at once.
class Transport {
 public:
  virtual ~Transport() = default;
  /// Gives any answer, whatever its status. Throws BOTTEGA_UNAVAILABLE when none came.
  virtual Response Send(const Request& request) = 0;
};

/// How long one request may take: BOTTEGA_FORGE_TIMEOUT, or a minute.
int TimeoutSeconds();

/// Empty when it is not set.
std::string EnvironmentVariable(const char* name);

/// Nothing unless all of `text` is a whole number.
std::optional<std::int64_t> NumberIn(std::string_view text);

/// Adds a "Name: value" line to `headers`. Other lines are passed over.
void ReadHeaderLine(std::string_view line, sdk::Variables& headers);

/// For one part of a path or query.
std::string PercentEncoded(std::string_view text);

}  // namespace bottega::rest
