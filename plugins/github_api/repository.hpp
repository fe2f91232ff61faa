#pragma once

#include <atomic>
#include <set>

#include "github_api/connection.hpp"
#include "rest/expiring.hpp"
#include "rest/repository_api.hpp"

namespace bottega::github {

inline constexpr std::string_view kActionsApp = "github-actions";

/// One repository on GitHub.
class Repository : public rest::RepositoryApi {
 public:
  /// Looks it up, as a remote may still have the name from before a rename or a transfer.
  Repository(Connection& connection, const sdk::Remote& remote);

  Connection& connection() const { return connection_; }
  std::int64_t id() const { return id_; }
  const std::string& owner() const { return owner_; }
  const std::string& name() const { return name_; }

  rest::Client& client() override { return connection_.client(); }
  std::string Path(const std::string& suffix) const override;
  std::string PageQuery() const override { return "per_page=100"; }
  /// Oldest first, so that a new issue changes only the last page.
  std::string IssueQuery() const override { return "&sort=created&direction=asc"; }
  std::size_t max_body_characters() const override { return 65536; }

  std::string Account() override { return connection_.Account(); }
  sdk::Author AuthorOf(JsonView row) override;

  json::array LabelReferences(const sdk::Strings& names) override;
  std::string LabelInPath(const std::string& name) override;
  json::value MilestoneReference(const std::string& title) override;

  void ShowParent(const std::string& issue, const std::string& parent) override;
  void ShowBlocker(const std::string& issue, const std::string& blocker) override;
  std::string ParentShownIn(JsonView row) override;
  std::optional<json::array> ChildrenShownOf(const std::string& issue) override;

  /// Whether a ruleset sends the merges into `branch` through a queue.
  bool HasMergeQueue(const std::string& branch);
  /// `wanted` or, where a ruleset of the branch forbids that, a method that is allowed.
  sdk::MergeMethod MergeMethodFor(const std::string& branch, sdk::MergeMethod wanted);
  /// Whether a rule that the account may read wants pull requests into `branch` up to date.
  bool WantsLatestBase(const std::string& branch);

  /// Refuses a number that is no pull request's. It asks only once for each.
  std::string CheckedPull(std::int64_t number);

  /// Once for the repository.
  void WarnThatActionsAreHidden();

 private:
  static constexpr std::chrono::minutes kSettingsLast{5};

  bool CanPush(const std::string& login);
  json::array RulesOf(const std::string& branch);
  void TryToShow(const std::function<void()>& link);

  Connection& connection_;
  std::int64_t id_ = 0;
  std::string owner_;
  std::string name_;
  rest::Expiring<std::shared_ptr<const std::set<std::string>>> writers_{kSettingsLast};
  rest::Expiring<bool> can_push_{kSettingsLast};
  rest::Expiring<json::array> rules_{kSettingsLast};
  rest::Expiring<bool> strict_branches_{kSettingsLast};
  std::mutex pulls_mutex_;
  std::set<std::int64_t> known_pulls_;
  std::atomic_flag has_warned_of_actions_;
};

/// GitHub's ids do not fit in 32 bits.
inline std::int64_t IdOf(JsonView row) { return row["id"].number().value_or(0); }

}  // namespace bottega::github
