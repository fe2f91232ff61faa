// GitHub's REST API, through `gh api` and its login.
#pragma once

#include <bottega/plugin.hpp>

namespace bottega::gh {

/// Without a login, `gh api` asks anonymously: reads of a public repository would pass, and a
/// private one would look missing.
void RequireSignIn(const sdk::Host& host, const std::string& hostname);

/// Throws sdk::Error with the kind that the reply's status stands for.
boost::json::value Request(const sdk::Host& host, const std::string& hostname,
                           const std::string& method, const std::string& path,
                           const boost::json::value& body = nullptr);

/// For one part of a path or query.
std::string PercentEncoded(std::string_view text);

}  // namespace bottega::gh
