#pragma once

#include "github_api/site.hpp"
#include "rest/client.hpp"

namespace bottega::github {

namespace json = boost::json;
using sdk::JsonView;

/// How requests reach a site. It is all that the `github` and `gh` plugins differ in.
struct Carrier {
  std::unique_ptr<rest::Transport> rest;
  std::unique_ptr<rest::Transport> graphql;
  std::string sign_in_hint;
  std::string why_no_logs;  ///< Set when it must not follow a job's log to another host.
};

/// One account on one site. REST and GraphQL have a client each, as their rate limits are apart.
class Connection {
 public:
  Connection(const sdk::Host& host, const Site& site, Carrier carrier);

  const sdk::Host& host() const { return host_; }
  Edition edition() const { return edition_; }
  const std::string& why_no_logs() const { return why_no_logs_; }
  rest::Client& client() { return rest_; }

  /// These give the reply's "data". A mutation must be safe to make twice.
  json::value Query(const char* query, const json::object& variables);
  json::value Mutate(const char* mutation, const json::object& variables);

  std::string Account();

 private:
  sdk::Host host_;
  Edition edition_;
  std::string why_no_logs_;
  rest::Client rest_;
  rest::Client graphql_;
  std::mutex account_mutex_;
  std::string account_;
};

}  // namespace bottega::github
