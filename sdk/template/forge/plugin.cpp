// A forge plugin for bottega: it holds pull requests. Put a request to your service in place of
// each sample::With. Send it only `request.repository.token`.
//
// This much opens a task's pull request. Stories and campaigns also need MergePull. With ListChecks
// and ListReviews, which DescribeForge then announces, bottega waits for CI and answers reviews.
#include <bottega/plugin.hpp>

#include "sample_service.hpp"

namespace {

namespace sdk = bottega::sdk;

struct Stored {
  sdk::Pull pull;
  sdk::Comments comments;
};
BOOST_DESCRIBE_STRUCT(Stored, (), (pull, comments))

struct Project {
  std::vector<Stored> pulls;
};
BOOST_DESCRIBE_STRUCT(Project, (), (pulls))

template <class Act>
auto WithPull(const sdk::AboutPull& request, const Act& act) {
  return sample::With<Project>(request.repository, [&](Project& project) {
    for (Stored& stored : project.pulls) {
      if (stored.pull.number == request.number) return act(stored);
    }
    throw sdk::Error(BOTTEGA_NOT_FOUND, "there is no such pull request", "check the number");
  });
}

class Forge : public sdk::Plugin, public sdk::Forge {
 public:
  using Plugin::Plugin;
  using sdk::Forge::Handle;

  /// `bottega doctor` asks this, so it should fail when the user is not signed in.
  sdk::ForgeInfo Handle(const sdk::DescribeForge& /*request*/) override {
    return {.account = sample::Account().login};
  }

  sdk::Pulls Handle(const sdk::FindPulls& request) override {
    return sample::With<Project>(request.repository, [&](const Project& project) {
      sdk::Pulls newest_first;
      for (const Stored& stored : project.pulls) {
        if (stored.pull.head == request.head)
          newest_first.pulls.insert(newest_first.pulls.begin(), stored.pull);
      }
      return newest_first;
    });
  }

  sdk::Pull Handle(const sdk::GetPull& request) override {
    sdk::Pull pull = WithPull(request, [](const Stored& stored) { return stored.pull; });
    pull.head_commit = TipOf(request.repository, pull.head);
    // Ask your forge: bottega runs a collaborator's code outside the sandbox.
    if (request.with_author)
      pull.author = sdk::Author{.login = "someone", .is_collaborator = false};
    return pull;
  }

  sdk::Pull Handle(const sdk::OpenPull& request) override {
    const std::string commit = TipOf(request.head_repository, request.head);
    if (commit.empty()) throw sdk::Error(BOTTEGA_INVALID, "there is no branch " + request.head);
    return sample::With<Project>(request.repository, [&](Project& project) {
      const std::int64_t number = std::ssize(project.pulls) + 1;
      project.pulls.push_back({.pull = {.number = number,
                                        .url = "{{name}}:pulls/" + std::to_string(number),
                                        .title = request.title,
                                        .body = request.body,
                                        .head = request.head,
                                        .base = request.base,
                                        .draft = request.draft,
                                        .head_commit = commit}});
      return project.pulls.back().pull;
    });
  }

  sdk::Pull Handle(const sdk::EditPull& request) override {
    return WithPull(request, [&](Stored& stored) {
      sdk::Pull& pull = stored.pull;
      pull.title = request.title.value_or(pull.title);
      pull.body = request.body.value_or(pull.body);
      pull.base = request.base.value_or(pull.base);
      pull.draft = request.draft.value_or(pull.draft);
      if (request.closed)
        pull.state = *request.closed ? sdk::PullState::kClosed : sdk::PullState::kOpen;
      sample::Change(pull.labels, request.add_labels, request.remove_labels);
      return pull;
    });
  }

  sdk::Comments Handle(const sdk::ListPullComments& request) override {
    return WithPull(request, [](const Stored& stored) { return stored.comments; });
  }

  sdk::Comment Handle(const sdk::CommentOnPull& request) override {
    return WithPull(request, [&](Stored& stored) {
      return sample::AddComment(stored.comments, request.body, request.key);
    });
  }

 private:
  /// Empty when there is no such branch.
  std::string TipOf(const sdk::Remote& repository, const std::string& branch) const {
    const sdk::RunResult listed =
        host().Run({.argv = {"git", "ls-remote", "--", repository.url, "refs/heads/" + branch}});
    return listed.out.substr(0, listed.out.find('\t'));
  }
};

}  // namespace

BOTTEGA_PLUGIN(Forge, "{{name}}", "0.1.0")
