#include "github_api/connection.hpp"

namespace bottega::github {
namespace {

constexpr std::size_t kPageSize = 100;

int StatusOfError(JsonView error) {
  const std::string_view type = error["type"].text();
  const auto says = [&](const char* words) {
    return error["message"].text().find(words) != std::string_view::npos;
  };
  if (type.starts_with("RATE_LIMIT") || says("too quickly")) return 429;
  if (type == "NOT_FOUND") return 404;
  if (type == "FORBIDDEN" || type == "INSUFFICIENT_SCOPES") return 403;
  if (type == "INTERNAL" || type == "SERVICE_UNAVAILABLE" || says("Something went wrong"))
    return 502;
  return 422;
}

/// GraphQL reports an error with status 200. This gives it the status that REST would have used, so
/// that the client waits, retries or refuses in the same way.
class GraphQlStatuses : public rest::Transport {
 public:
  explicit GraphQlStatuses(std::unique_ptr<rest::Transport> inner) : inner_(std::move(inner)) {}

  rest::Response Send(const rest::Request& request) override {
    rest::Response response = inner_->Send(request);
    if (response.status != 200) return response;
    const auto parser = std::make_unique<sdk::JsonLines>();
    const JsonView reply = parser->Parse(response.body);
    const std::vector<JsonView> errors = reply["errors"].items();
    if (!reply["data"].exists()) response.status = 502;
    if (!errors.empty()) response.status = StatusOfError(errors.front());
    return response;
  }

 private:
  std::unique_ptr<rest::Transport> inner_;
};

rest::ClientOptions OptionsFor(const Site& site, const std::string& sign_in_hint) {
  // Enterprise Server has the limits on making content off by default.
  const bool is_run_by_github = site.edition != Edition::kServer && !site.has_own_api_url;
  return {.name = site.host,
          .sign_in_hint = sign_in_hint,
          .page_size = kPageSize,
          .paces_writes = is_run_by_github};
}

}  // namespace

Connection::Connection(const sdk::Host& host, const Site& site, Carrier carrier)
    : host_(host),
      edition_(site.edition),
      why_no_logs_(carrier.why_no_logs),
      rest_(host, std::move(carrier.rest), OptionsFor(site, carrier.sign_in_hint)),
      graphql_(host, std::make_unique<GraphQlStatuses>(std::move(carrier.graphql)),
               OptionsFor(site, carrier.sign_in_hint)) {}

json::value Connection::Query(const char* query, const json::object& variables) {
  return graphql_.Query("graphql", {{"query", query}, {"variables", variables}}).at("data");
}

json::value Connection::Mutate(const char* mutation, const json::object& variables) {
  rest_.PaceWrites();  // The two APIs share the limit.
  return Query(mutation, variables);
}

std::string Connection::Account() {
  const std::scoped_lock lock(account_mutex_);
  if (!account_.empty()) return account_;
  try {
    const json::value user = rest_.Get("user");
    account_ = JsonView(&user)["login"].string();
  } catch (const rest::HttpError& error) {
    if (error.http_status() != 403) throw;
    // An app's token, such as a workflow's, is no user to the REST API.
    const json::value data = Query("query { viewer { login } }", {});
    account_ = JsonView(&data)["viewer"]["login"].string();
  }
  return account_;
}

}  // namespace bottega::github
