#include "github_api/service.hpp"

#include "github_api/checks.hpp"
#include "github_api/pulls.hpp"
#include "rest/comments.hpp"
#include "rest/pull_author.hpp"
#include "rest/pull_requests.hpp"

namespace bottega::github {

Repository& Service::ApiFor(const sdk::Remote& remote) {
  const Site site = SiteOf(remote);
  const std::scoped_lock lock(mutex_);
  auto& connection = connections_[{site.host, site.rest_root, site.token}];
  if (!connection) connection = std::make_unique<Connection>(host(), site, CarrierFor(site));
  auto& repository = repositories_[{connection.get(), remote.path}];
  if (!repository) repository = std::make_unique<Repository>(*connection, remote);
  return *repository;
}

// A fork is on its base's site, though one remote may reach it by SSH and the other by HTTPS.
Repository& Service::HeadOf(const sdk::Remote& base, const sdk::Remote& head) {
  const auto name_of = [](const sdk::Remote& remote) {
    const std::string host = SiteOf(remote).host;
    return host.substr(0, host.find(':'));
  };
  if (name_of(head) != name_of(base)) {
    throw sdk::Error(BOTTEGA_INVALID, head.url + " is not on " + base.host,
                     "push to a fork there: git config bottega.pushRemote <remote>");
  }
  sdk::Remote beside = base;
  beside.path = head.path;
  return ApiFor(beside);
}

sdk::ForgeInfo Service::Handle(const sdk::DescribeForge& request) {
  sdk::ForgeInfo info = rest::DescribeForge(ApiFor(request.repository));
  info.can_resolve_threads = true;
  return info;
}

sdk::Pulls Service::Handle(const sdk::FindPulls& request) {
  Repository& base = ApiFor(request.repository);
  return PullsFrom(base, HeadOf(request.repository, request.head_repository), request.head);
}

sdk::Pull Service::Handle(const sdk::GetPull& request) {
  auto& api = ApiFor(request.repository);
  return rest::WithAuthor(api, request, AssessPull(api, request.number));
}

sdk::Pull Service::Handle(const sdk::OpenPull& request) {
  Repository& base = ApiFor(request.repository);
  return Open(base, HeadOf(request.repository, request.head_repository), request);
}

sdk::Pull Service::Handle(const sdk::EditPull& request) {
  return Edit(ApiFor(request.repository), request);
}

sdk::Pull Service::Handle(const sdk::MergePull& request) {
  return Merge(ApiFor(request.repository), request);
}

sdk::Checks Service::Handle(const sdk::ListChecks& request) {
  return ChecksOn(ApiFor(request.repository), request.commit);
}

sdk::CheckLog Service::Handle(const sdk::GetCheckLog& request) {
  return LogOf(ApiFor(request.repository), request.check);
}

sdk::Reviews Service::Handle(const sdk::ListReviews& request) {
  return ReviewsOn(ApiFor(request.repository), request.number);
}

sdk::Threads Service::Handle(const sdk::ListThreads& request) {
  return threads_.List(ApiFor(request.repository), request.number);
}

sdk::Comment Service::Handle(const sdk::ReplyToThread& request) {
  return Reply(ApiFor(request.repository), request);
}

sdk::Done Service::Handle(const sdk::ResolveThread& request) {
  threads_.Resolve(ApiFor(request.repository), request);
  return {};
}

sdk::Comments Service::Handle(const sdk::ListPullComments& request) {
  Repository& repository = ApiFor(request.repository);
  return rest::ListComments(repository, repository.CheckedPull(request.number));
}

sdk::Comment Service::Handle(const sdk::CommentOnPull& request) {
  Repository& repository = ApiFor(request.repository);
  return rest::AddComment(repository, repository.CheckedPull(request.number), request.body,
                          request.key);
}

}  // namespace bottega::github
