// A tracker plugin for bottega: it holds issues, and bottega's bookkeeping on them. Put a request
// to your service in place of each sample::With. Send it only `request.repository.token`.
#include <bottega/plugin.hpp>

#include "sample_service.hpp"

namespace {

namespace sdk = bottega::sdk;

struct Stored {
  sdk::Issue issue;
  std::string key;
  sdk::Comments comments;
  sdk::Variables documents;
};
BOOST_DESCRIBE_STRUCT(Stored, (), (issue, key, comments, documents))

struct Project {
  std::vector<Stored> issues;

  Stored& Find(const std::string& id) {
    for (Stored& stored : issues) {
      if (stored.issue.id == id) return stored;
    }
    throw sdk::Error(BOTTEGA_NOT_FOUND, "there is no issue " + id, "check the id");
  }
};
BOOST_DESCRIBE_STRUCT(Project, (), (issues))

template <class Act>
auto WithIssue(const sdk::AboutIssue& request, const Act& act) {
  return sample::With<Project>(request.repository,
                               [&](Project& project) { return act(project.Find(request.issue)); });
}

class Tracker : public sdk::Plugin, public sdk::Tracker {
 public:
  using Plugin::Plugin;
  using sdk::Tracker::Handle;

  /// `bottega doctor` asks this, so it should fail when the user is not signed in.
  sdk::TrackerInfo Handle(const sdk::DescribeTracker& /*request*/) override {
    return {.account = sample::Account().login};
  }

  sdk::Issue Handle(const sdk::CreateIssue& request) override {
    return sample::With<Project>(request.repository, [&](Project& project) {
      const auto earlier = std::ranges::find(project.issues, request.key, &Stored::key);
      if (!request.key.empty() && earlier != project.issues.end()) return earlier->issue;
      if (request.title.empty()) throw sdk::Error(BOTTEGA_INVALID, "the title is empty");
      if (!request.parent.empty()) project.Find(request.parent);
      const std::string id = std::to_string(project.issues.size() + 1);
      project.issues.push_back({.issue = {.id = id,
                                          .url = "{{name}}:issues/" + id,
                                          .title = request.title,
                                          .body = request.body,
                                          .author = sample::Account(),
                                          .labels = request.labels,
                                          .milestone = request.milestone,
                                          .parent = request.parent},
                                .key = request.key.empty() ? "" : sdk::CheckedKey(request.key)});
      return project.issues.back().issue;
    });
  }

  sdk::Issues Handle(const sdk::ListIssues& request) override {
    return sample::With<Project>(request.repository, [&](const Project& project) {
      sdk::Issues listed;
      for (const Stored& stored : project.issues) {
        const auto has = [&](const std::string& label) {
          return std::ranges::count(stored.issue.labels, label) > 0;
        };
        if (std::ranges::all_of(request.labels, has)) listed.issues.push_back(stored.issue);
      }
      return listed;
    });
  }

  sdk::Issue Handle(const sdk::GetIssue& request) override {
    return WithIssue(request, [](const Stored& stored) { return stored.issue; });
  }

  sdk::Issue Handle(const sdk::EditIssue& request) override {
    return sample::With<Project>(request.repository, [&](Project& project) {
      sdk::Issue& issue = project.Find(request.issue).issue;
      issue.title = request.title.value_or(issue.title);
      issue.body = request.body.value_or(issue.body);
      issue.closed = request.closed.value_or(issue.closed);
      issue.milestone = request.milestone.value_or(issue.milestone);
      issue.parent = request.parent.value_or(issue.parent);
      issue.fields = sdk::WithFields(issue.fields, request.fields);
      sample::Change(issue.labels, request.add_labels, request.remove_labels);
      sample::Change(issue.blocked_by, request.add_blocked_by);
      if (!issue.parent.empty()) project.Find(issue.parent);
      for (const std::string& blocker : issue.blocked_by) project.Find(blocker);
      return issue;
    });
  }

  sdk::Comments Handle(const sdk::ListIssueComments& request) override {
    return WithIssue(request, [](const Stored& stored) { return stored.comments; });
  }

  sdk::Comment Handle(const sdk::CommentOnIssue& request) override {
    return WithIssue(request, [&](Stored& stored) {
      return sample::AddComment(stored.comments, request.body, request.key);
    });
  }

  sdk::Done Handle(const sdk::PutDocument& request) override {
    return WithIssue(request, [&](Stored& stored) {
      stored.documents[sdk::CheckedKey(request.name)] = request.text;
      return sdk::Done();
    });
  }

  sdk::Documents Handle(const sdk::GetDocuments& request) override {
    return WithIssue(request,
                     [](const Stored& stored) { return sdk::Documents{stored.documents}; });
  }
};

}  // namespace

BOTTEGA_PLUGIN(Tracker, "{{name}}", "0.1.0")
