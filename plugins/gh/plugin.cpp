// GitHub, through the gh program.
#include <bottega/json_lines.hpp>
#include <bottega/plugin.hpp>

#include "api.hpp"

namespace bottega::gh {
namespace {

namespace json = boost::json;

std::string OwnerOf(const sdk::Remote& remote) {
  return remote.path.substr(0, remote.path.find('/'));
}

std::string PathOf(const sdk::Remote& remote) {
  const std::size_t slash = remote.path.find('/');
  if (remote.host.empty() || slash == std::string::npos) {
    throw sdk::Error(BOTTEGA_INVALID, remote.url + " does not name a repository on GitHub",
                     "correct the remote, or \"forge\" in bottega.json");
  }
  return "repos/" + PercentEncoded(OwnerOf(remote)) + "/" +
         PercentEncoded(remote.path.substr(slash + 1));
}

sdk::Pull PullFrom(sdk::JsonView pull) {
  const bool is_open = pull["state"].text() == "open";
  const auto ended = pull["merged_at"].exists() ? sdk::PullState::kMerged : sdk::PullState::kClosed;
  return {.number = pull["number"].count(),
          .url = pull["html_url"].string(),
          .title = pull["title"].string(),
          .body = pull["body"].string(),
          .head = pull["head"]["ref"].string(),
          .base = pull["base"]["ref"].string(),
          .draft = pull["draft"].is_true(),
          .state = is_open ? sdk::PullState::kOpen : ended,
          .head_commit = pull["head"]["sha"].string()};
}

}  // namespace

class Gh : public sdk::Plugin, public sdk::Forge {
 public:
  using Plugin::Plugin;

  sdk::ForgeInfo Handle(const sdk::DescribeForge& request) override {
    Send(request.repository, "GET", "");
    return {};
  }

  sdk::Pulls Handle(const sdk::FindPulls& request) override {
    const std::string head = PercentEncoded(OwnerOf(request.head_repository) + ":" + request.head);
    const json::value rows =
        Send(request.repository, "GET", "/pulls?state=all&per_page=100&head=" + head);
    sdk::Pulls found;
    for (const sdk::JsonView row : sdk::JsonView(&rows).items())
      found.pulls.push_back(PullFrom(row));
    return found;
  }

  sdk::Pull Handle(const sdk::GetPull& request) override {
    return SendForPull(request.repository, "GET", "/pulls/" + std::to_string(request.number));
  }

  sdk::Pull Handle(const sdk::OpenPull& request) override {
    const bool is_fork = request.head_repository.path != request.repository.path;
    const std::string head =
        is_fork ? OwnerOf(request.head_repository) + ":" + request.head : request.head;
    return SendForPull(request.repository, "POST", "/pulls",
                       {{"title", request.title},
                        {"head", head},
                        {"base", request.base},
                        {"body", request.body},
                        {"draft", request.draft}});
  }

  sdk::Pull Handle(const sdk::EditPull& request) override {
    json::object changes;
    if (request.title) changes["title"] = *request.title;
    if (request.body) changes["body"] = *request.body;
    return SendForPull(request.repository, "PATCH", "/pulls/" + std::to_string(request.number),
                       changes);
  }

 private:
  json::value Send(const sdk::Remote& remote, const std::string& method, const std::string& path,
                   const json::value& body = nullptr) const {
    const std::string hostname = remote.host == "ssh.github.com" ? "github.com" : remote.host;
    const std::string full_path = PathOf(remote) + path;
    RequireSignIn(host(), hostname);
    return Request(host(), hostname, method, full_path, body);
  }

  sdk::Pull SendForPull(const sdk::Remote& remote, const std::string& method,
                        const std::string& path, const json::value& body = nullptr) const {
    const json::value pull = Send(remote, method, path, body);
    return PullFrom(sdk::JsonView(&pull));
  }
};

}  // namespace bottega::gh

BOTTEGA_PLUGIN(bottega::gh::Gh, "gh", BOTTEGA_VERSION)
