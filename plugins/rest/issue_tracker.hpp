#pragma once

#include <set>

#include "rest/repository_api.hpp"

namespace bottega::rest {

/// bottega.tracker/1 on any forge that has a RepositoryApi.
class IssueTracker : public sdk::Tracker {
 public:
  sdk::TrackerInfo Handle(const sdk::DescribeTracker& request) override;
  sdk::Issue Handle(const sdk::CreateIssue& request) override;
  sdk::Issues Handle(const sdk::ListIssues& request) override;
  sdk::Issue Handle(const sdk::GetIssue& request) override;
  sdk::Issue Handle(const sdk::EditIssue& request) override;
  sdk::Comments Handle(const sdk::ListIssueComments& request) override;
  sdk::Comment Handle(const sdk::CommentOnIssue& request) override;
  sdk::Done Handle(const sdk::PutDocument& request) override;
  sdk::Documents Handle(const sdk::GetDocuments& request) override;

 protected:
  /// It lasts as long as the plugin.
  virtual RepositoryApi& ApiFor(const sdk::Remote& remote) = 0;

 private:
  /// Which issue has which key. Those with a new issue's first label are all read once, and of the
  /// others only those that have changed lately.
  struct Keys {
    std::map<std::string, std::string> issues;
    std::int64_t newest_change = 0;
    std::set<sdk::Strings> kinds;  ///< The labels that were read.
  };

  std::optional<json::value> IssueWithKey(RepositoryApi& api, const std::string& key,
                                          const sdk::Strings& labels);
  json::value FindOrCreate(RepositoryApi& api, const sdk::CreateIssue& request);

  std::mutex keys_mutex_;
  std::map<const RepositoryApi*, Keys> keys_;
};

}  // namespace bottega::rest
