// Payloads that every interface shares.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <bottega/plugin.h>

namespace bottega::sdk {

using Strings = std::vector<std::string>;
using Variables = std::map<std::string, std::string>;

/// A JSON value that is carried along unread.
struct RawJson {
  std::string text = "{}";
  bool operator==(const RawJson&) const = default;
};

/// <error>
struct Problem {
  std::string message;
  std::string hint;                      ///< What the user can do next, best as a command.
  std::optional<std::int64_t> retry_at;  ///< Epoch seconds.
};
BOOST_DESCRIBE_STRUCT(Problem, (), (message, hint, retry_at))

/// Thrown by a plugin's method to end the call with `status`.
class Error : public std::runtime_error {
 public:
  Error(bottega_status status, Problem problem)
      : std::runtime_error(problem.message), status_(status), problem_(std::move(problem)) {}
  Error(bottega_status status, std::string message, std::string hint = {})
      : Error(status, Problem{.message = std::move(message), .hint = std::move(hint)}) {}

  bottega_status status() const { return status_; }
  const Problem& problem() const { return problem_; }

 private:
  bottega_status status_;
  Problem problem_;
};

/// <run-request>
struct RunRequest {
  Strings argv;
  std::string cwd;
  Variables env;  ///< Added to the host's own environment.
  Strings unset_env;
  std::string input;
  int timeout_seconds = 60;
};
BOOST_DESCRIBE_STRUCT(RunRequest, (), (argv, cwd, env, unset_env, input, timeout_seconds))

/// <run-result>
struct RunResult {
  int exit_code = 0;  ///< 128 + N when signal N ended it.
  std::string out;
  std::string err;
};
BOOST_DESCRIBE_STRUCT(RunResult, (), (exit_code, out, err))

}  // namespace bottega::sdk
