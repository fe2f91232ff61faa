#pragma once

#include <set>

#include "rest/expiring.hpp"
#include "rest/repository_api.hpp"

namespace bottega::gitea {

namespace json = boost::json;
using sdk::JsonView;

/// One repository on Gitea or Forgejo.
class Api : public rest::RepositoryApi {
 public:
  Api(const sdk::Host& host, const sdk::Remote& remote);

  rest::Client& client() override { return client_; }
  std::string Path(const std::string& suffix) const override { return path_ + suffix; }
  std::string PageQuery() const override { return "limit=50&page=1"; }
  std::string IssueQuery() const override { return "&type=issues"; }
  std::size_t max_body_characters() const override;

  std::string Account() override;
  sdk::Author AuthorOf(JsonView row) override;

  json::array LabelReferences(const sdk::Strings& names) override;
  std::string LabelInPath(const std::string& name) override;
  bool CanListBy(const std::string& label) override;
  json::value MilestoneReference(const std::string& title) override;

  /// Whether a rule wants pull requests into `branch` up to date. Only an administrator may read
  /// that, and others learn it when a merge is refused.
  bool WantsLatestBase(const std::string& branch);
  void LearnThatItWantsLatestBase(const std::string& branch);

  /// Every page of a list below the repository. `query` starts with "&".
  json::array List(const std::string& suffix, const std::string& query = "");

 private:
  bool IsCollaborator(const std::string& login);
  /// The repository's, then its organization's.
  json::array AllLabels();

  std::string path_;
  std::string owner_;
  rest::Client client_;

  std::mutex account_mutex_;
  std::string account_;
  rest::Expiring<std::shared_ptr<const std::set<std::string>>> collaborators_{
      std::chrono::minutes(1)};

  rest::Expiring<bool> strict_branches_{std::chrono::minutes(1)};
  std::mutex refusals_mutex_;
  std::set<std::string> refused_for_age_;

  /// Gitea lets two labels or milestones share a name, so only one thread looks and makes.
  std::mutex making_mutex_;
};

}  // namespace bottega::gitea
