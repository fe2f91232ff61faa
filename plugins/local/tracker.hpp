#pragma once

#include <bottega/plugin.hpp>

namespace bottega::local {

/// It needs only the clone's git directory, and never looks at a remote.
class Tracker : public sdk::Tracker {
 public:
  explicit Tracker(sdk::Host host) : host_(host) {}

  sdk::TrackerInfo Handle(const sdk::DescribeTracker& request) override;
  sdk::Issue Handle(const sdk::CreateIssue& request) override;
  sdk::Issues Handle(const sdk::ListIssues& request) override;
  sdk::Issue Handle(const sdk::GetIssue& request) override;
  sdk::Issue Handle(const sdk::EditIssue& request) override;
  sdk::Comments Handle(const sdk::ListIssueComments& request) override;
  sdk::Comment Handle(const sdk::CommentOnIssue& request) override;
  sdk::Done Handle(const sdk::PutDocument& request) override;
  sdk::Documents Handle(const sdk::GetDocuments& request) override;

 private:
  sdk::Host host_;
};

}  // namespace bottega::local
