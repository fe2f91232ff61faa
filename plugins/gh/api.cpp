#include "api.hpp"

#include <charconv>
#include <cstdlib>

#include <bottega/json_lines.hpp>

namespace bottega::gh {
namespace {

namespace json = boost::json;

std::string SignInHint(const std::string& hostname) {
  return "gh auth login --hostname " + hostname;
}

std::string ComplaintIn(sdk::JsonView reply) {
  std::string complaint = reply["message"].string();
  for (const sdk::JsonView error : reply["errors"].items()) {
    complaint.append(": ").append(error[error["message"].exists() ? "message" : "code"].text());
  }
  return complaint;
}

sdk::Error ErrorFor(int status, const std::string& complaint, const std::string& sign_in) {
  const std::string message = "GitHub answered " + std::to_string(status) + " " + complaint;
  const auto says = [&](const char* words) { return complaint.find(words) != std::string::npos; };
  if (status == 429 || (status == 403 && says("rate limit"))) {
    return {BOTTEGA_RATE_LIMITED, message, "wait a while, then run the command again"};
  }
  if (status == 401 || status == 403) return {BOTTEGA_UNAUTHORIZED, message, sign_in};
  if (status == 404)
    return {BOTTEGA_NOT_FOUND, message, "check the remote's URL, and: gh auth status"};
  if (status == 409 || says("already exists"))
    return {BOTTEGA_CONFLICT, message, "run the command again"};
  if (status >= 500) return {BOTTEGA_UNAVAILABLE, message, "run the command again"};
  return {BOTTEGA_INVALID, message, "correct that, then run the command again"};
}

sdk::RunResult RunGh(const sdk::Host& host, const std::string& hostname, sdk::RunRequest run) {
  run.env = {{"GH_HOST", hostname}, {"GH_PROMPT_DISABLED", "1"}, {"GH_NO_UPDATE_NOTIFIER", "1"}};
  run.unset_env = {"GH_FORCE_TTY", "CLICOLOR_FORCE", "GH_DEBUG"};
  // gh would send these to any host, and this one was named by the repository.
  const char* own_host = std::getenv("GH_HOST");
  if (own_host == nullptr || hostname != own_host) {
    sdk::Append(run.unset_env, {"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"});
  }
  return host.Run(run);
}

}  // namespace

void RequireSignIn(const sdk::Host& host, const std::string& hostname) {
  const sdk::RunRequest run{.argv = {"gh", "auth", "token", "--hostname", hostname}};
  if (RunGh(host, hostname, run).exit_code == 0) return;
  throw sdk::Error(BOTTEGA_UNAUTHORIZED, "not signed in to " + hostname, SignInHint(hostname));
}

json::value Request(const sdk::Host& host, const std::string& hostname, const std::string& method,
                    const std::string& path, const json::value& body) {
  sdk::RunRequest run{.argv = {"gh", "api", "--include", "--method", method, path}};
  if (!body.is_null()) {
    sdk::Append(run.argv, {"--input", "-"});
    run.input = json::serialize(body);
  }
  const sdk::RunResult result = RunGh(host, hostname, run);
  const std::size_t blank = result.out.find("\n\r\n");
  if (!result.out.starts_with("HTTP/") || blank == std::string::npos) {
    throw sdk::Error(BOTTEGA_UNAVAILABLE, result.err.substr(0, result.err.find('\n')),
                     "check the connection, then run the command again");
  }
  int status = 0;
  std::from_chars(result.out.data() + result.out.find(' ') + 1, result.out.data() + blank, status);
  json::error_code error;
  json::value reply = json::parse(result.out.substr(blank + 3), error);
  if (status >= 300)
    throw ErrorFor(status, ComplaintIn(sdk::JsonView(&reply)), SignInHint(hostname));
  if (error)
    throw sdk::Error(BOTTEGA_UNAVAILABLE, "GitHub's answer is not JSON", "run the command again");
  return reply;
}

std::string PercentEncoded(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string encoded;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (std::isalnum(byte) != 0 ||
        std::string_view("-._~").find(letter) != std::string_view::npos) {
      encoded += letter;
    } else {
      encoded += {'%', kDigits[byte / 16], kDigits[byte % 16]};
    }
  }
  return encoded;
}

}  // namespace bottega::gh
