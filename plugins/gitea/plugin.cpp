// Gitea and Forgejo, through their REST API.
#include "checks.hpp"
#include "pulls.hpp"
#include "rest/comments.hpp"
#include "rest/issue_tracker.hpp"
#include "rest/pull_author.hpp"
#include "rest/pull_requests.hpp"
#include "reviews.hpp"
#include "server.hpp"

namespace bottega::gitea {
namespace {

class Gitea : public sdk::Plugin, public sdk::Forge, public rest::IssueTracker {
 public:
  using Plugin::Plugin;
  using rest::IssueTracker::Handle;
  using sdk::Forge::Handle;

  sdk::ForgeInfo Handle(const sdk::DescribeForge& request) override {
    return rest::DescribeForge(ApiFor(request.repository));
  }

  sdk::Pulls Handle(const sdk::FindPulls& request) override {
    return PullsFrom(ApiFor(request.repository), HeadOf(request), request.head);
  }
  sdk::Pull Handle(const sdk::GetPull& request) override {
    auto& api = ApiFor(request.repository);
    return rest::WithAuthor(api, request, AssessPull(api, request.number));
  }
  sdk::Pull Handle(const sdk::OpenPull& request) override {
    return Open(ApiFor(request.repository), HeadOf(request), request);
  }
  sdk::Pull Handle(const sdk::EditPull& request) override {
    return Edit(ApiFor(request.repository), request);
  }
  sdk::Pull Handle(const sdk::MergePull& request) override {
    return Merge(ApiFor(request.repository), request);
  }

  sdk::Checks Handle(const sdk::ListChecks& request) override {
    return ChecksOn(ApiFor(request.repository), request.commit);
  }
  sdk::CheckLog Handle(const sdk::GetCheckLog& request) override {
    return LogOf(ApiFor(request.repository), request.check);
  }

  sdk::Reviews Handle(const sdk::ListReviews& request) override {
    return ReviewsOn(ApiFor(request.repository), request.number);
  }
  sdk::Threads Handle(const sdk::ListThreads& request) override {
    return ThreadsOn(ApiFor(request.repository), request.number);
  }
  sdk::Comment Handle(const sdk::ReplyToThread& request) override {
    return Reply(ApiFor(request.repository), request);
  }

  sdk::Comments Handle(const sdk::ListPullComments& request) override {
    Api& api = ApiFor(request.repository);
    return rest::ListComments(api, std::to_string(ReadPull(api, request.number).number));
  }
  sdk::Comment Handle(const sdk::CommentOnPull& request) override {
    Api& api = ApiFor(request.repository);
    return rest::AddComment(api, std::to_string(ReadPull(api, request.number).number), request.body,
                            request.key);
  }

 private:
  Api& ApiFor(const sdk::Remote& remote) override {
    const std::scoped_lock lock(mutex_);
    const std::string key =
        sdk::Encode(sdk::Strings{remote.host, remote.path, remote.api_url, remote.token});
    return apis_.try_emplace(key, host(), remote).first->second;
  }

  /// A fork is on its base's server, though one remote may reach it by SSH and the other by HTTPS.
  template <class Request>
  Api& HeadOf(const Request& request) {
    const auto name_of = [](const std::string& host) { return host.substr(0, host.find(':')); };
    const sdk::Remote& head = request.head_repository;
    if (name_of(head.host) != name_of(request.repository.host)) {
      throw sdk::Error(BOTTEGA_INVALID, head.url + " is not on " + request.repository.host,
                       "push to a fork there: git config bottega.pushRemote <remote>");
    }
    sdk::Remote beside = request.repository;
    const std::string site = SitePrefix(beside);
    beside.path = site + head.path.substr(SitePrefix(head).size());
    return ApiFor(beside);
  }

  std::mutex mutex_;
  std::map<std::string, Api> apis_;
};

}  // namespace
}  // namespace bottega::gitea

BOTTEGA_PLUGIN(bottega::gitea::Gitea, "gitea", BOTTEGA_VERSION)
