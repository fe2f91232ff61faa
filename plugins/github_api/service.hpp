#pragma once

#include "github_api/repository.hpp"
#include "github_api/reviews.hpp"
#include "rest/issue_tracker.hpp"

namespace bottega::github {

/// GitHub as a forge and a tracker. A plugin adds the way that requests get there.
class Service : public sdk::Plugin, public sdk::Forge, public rest::IssueTracker {
 public:
  using Plugin::Plugin;
  using rest::IssueTracker::Handle;

  sdk::ForgeInfo Handle(const sdk::DescribeForge& request) override;
  sdk::Pulls Handle(const sdk::FindPulls& request) override;
  sdk::Pull Handle(const sdk::GetPull& request) override;
  sdk::Pull Handle(const sdk::OpenPull& request) override;
  sdk::Pull Handle(const sdk::EditPull& request) override;
  sdk::Pull Handle(const sdk::MergePull& request) override;
  sdk::Checks Handle(const sdk::ListChecks& request) override;
  sdk::CheckLog Handle(const sdk::GetCheckLog& request) override;
  sdk::Reviews Handle(const sdk::ListReviews& request) override;
  sdk::Threads Handle(const sdk::ListThreads& request) override;
  sdk::Comment Handle(const sdk::ReplyToThread& request) override;
  sdk::Done Handle(const sdk::ResolveThread& request) override;
  sdk::Comments Handle(const sdk::ListPullComments& request) override;
  sdk::Comment Handle(const sdk::CommentOnPull& request) override;

 protected:
  /// Refuses a site that the user is not signed in to. Anonymous reads of a public repository would
  /// pass, and a private one would look missing.
  virtual Carrier CarrierFor(const Site& site) = 0;

 private:
  Repository& ApiFor(const sdk::Remote& remote) override;
  Repository& HeadOf(const sdk::Remote& base, const sdk::Remote& head);

  std::mutex mutex_;
  std::map<sdk::Strings, std::unique_ptr<Connection>> connections_;
  std::map<std::pair<const Connection*, std::string>, std::unique_ptr<Repository>> repositories_;
  ThreadWatch threads_;
};

}  // namespace bottega::github
