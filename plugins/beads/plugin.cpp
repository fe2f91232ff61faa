// beads, a tracker that lives with the repository.
#include "comments.hpp"
#include "issues.hpp"

namespace bottega::beads {

class Beads : public sdk::Plugin, public sdk::Tracker {
 public:
  using Plugin::Plugin;
  using sdk::Tracker::Handle;

  sdk::TrackerInfo Handle(const sdk::DescribeTracker& request) override {
    const Bd bd(host(), request.repository);
    bd.Run({"list", "--limit=1"});
    bd.WarnOfVersionThatLosesChanges();
    return {.account = bd.Account()};
  }

  sdk::Issue Handle(const sdk::CreateIssue& request) override {
    return CreateIssue(Bd(host(), request.repository), request);
  }
  sdk::Issues Handle(const sdk::ListIssues& request) override {
    return ListIssues(Bd(host(), request.repository), request);
  }
  sdk::Issue Handle(const sdk::GetIssue& request) override {
    return FindBead(Bd(host(), request.repository), request.issue).issue;
  }
  sdk::Issue Handle(const sdk::EditIssue& request) override {
    return EditIssue(Bd(host(), request.repository), request);
  }

  sdk::Comments Handle(const sdk::ListIssueComments& request) override {
    const Bd bd(host(), request.repository);
    return Thread(bd, request.issue).Comments();
  }
  sdk::Comment Handle(const sdk::CommentOnIssue& request) override {
    const Bd bd(host(), request.repository);
    return Thread(bd, request.issue).AddComment(request.body, request.key);
  }
  sdk::Done Handle(const sdk::PutDocument& request) override {
    const Bd bd(host(), request.repository);
    Thread(bd, request.issue).PutDocument(request.name, request.text);
    return {};
  }
  sdk::Documents Handle(const sdk::GetDocuments& request) override {
    const Bd bd(host(), request.repository);
    return {Thread(bd, request.issue).Documents()};
  }
};

}  // namespace bottega::beads

BOTTEGA_PLUGIN(bottega::beads::Beads, "beads", BOTTEGA_VERSION)
