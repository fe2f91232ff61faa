// A forge with no server. Pull requests are rows in the clone's git directory, and a person merges
// them with plain git.
#include <bottega/plugin.hpp>

#include "database.hpp"
#include "history.hpp"

namespace bottega::local {
namespace {

struct StoredPull {
  sdk::Pull pull;
  std::string head_url;
  std::string searched_to;
};

std::vector<StoredPull> Select(Database& database, const sdk::Remote& repository,
                               const std::string& condition, const std::string& value) {
  std::vector<StoredPull> stored;
  for (const Database::Row& row : database.Query("SELECT number, title, body, head, base, draft, "
                                                 "state, head_commit, head_url, searched_to "
                                                 "FROM pulls WHERE " +
                                                     condition + " ORDER BY number DESC",
                                                 {value})) {
    stored.push_back({.pull = {.number = std::stoll(row[0]),
                               .url = "local:" + repository.url + "#" + row[0],
                               .title = row[1],
                               .body = row[2],
                               .head = row[3],
                               .base = row[4],
                               .draft = row[5] == "1",
                               .state = sdk::FromJson<sdk::PullState>(boost::json::string(row[6])),
                               .head_commit = row[7]},
                      .head_url = row[8],
                      .searched_to = row[9]});
  }
  return stored;
}

}  // namespace

class Local : public sdk::Plugin, public sdk::Forge {
 public:
  using Plugin::Plugin;

  sdk::ForgeInfo Handle(const sdk::DescribeForge& request) override {
    History(host(), request.repository.git_dir).Tip(request.repository.url, "HEAD");
    return {};
  }

  sdk::Pulls Handle(const sdk::FindPulls& request) override {
    Database database(request.repository.git_dir);
    sdk::Pulls found;
    for (const StoredPull& stored :
         Select(database, request.repository, "head = ?", request.head)) {
      found.pulls.push_back(Reconcile(database, request.repository, stored));
    }
    return found;
  }

  sdk::Pull Handle(const sdk::GetPull& request) override {
    Database database(request.repository.git_dir);
    const std::string number = std::to_string(request.number);
    const auto stored = Select(database, request.repository, "number = ?", number);
    if (stored.empty()) throw sdk::Error(BOTTEGA_NOT_FOUND, "there is no pull request " + number);
    return Reconcile(database, request.repository, stored.front());
  }

  sdk::Pull Handle(const sdk::OpenPull& request) override {
    const History history(host(), request.repository.git_dir);
    const std::string head = history.Tip(request.head_repository.url, request.head);
    const std::string base = history.Tip(request.repository.url, request.base);
    if (head.empty() || base.empty()) {
      throw sdk::Error(BOTTEGA_INVALID,
                       "the remote has no branch " + (head.empty() ? request.head : request.base));
    }
    if (history.IsAncestor(head, base)) {
      throw sdk::Error(BOTTEGA_INVALID,
                       request.head + " has no commit that " + request.base + " lacks");
    }
    Database database(request.repository.git_dir);
    database.Query(
        "INSERT INTO pulls (title, body, head, base, draft, head_url, head_commit, searched_to) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        {request.title, request.body, request.head, request.base, request.draft ? "1" : "0",
         request.head_repository.url, head, base});
    const std::string number = std::to_string(database.last_id());
    return Select(database, request.repository, "number = ?", number).at(0).pull;
  }

  sdk::Pull Handle(const sdk::EditPull& request) override {
    sdk::Pull pull = Handle(sdk::GetPull{{request.repository, request.number}});
    pull.title = request.title.value_or(pull.title);
    pull.body = request.body.value_or(pull.body);
    Database(request.repository.git_dir)
        .Query("UPDATE pulls SET title = ?, body = ? WHERE number = ?",
               {pull.title, pull.body, std::to_string(pull.number)});
    return pull;
  }

 private:
  /// An open pull request is merged once its work is in the base, and closed once its branch is
  /// deleted without that.
  sdk::Pull Reconcile(Database& database, const sdk::Remote& repository,
                      const StoredPull& stored) const {
    sdk::Pull pull = stored.pull;
    if (pull.state != sdk::PullState::kOpen) return pull;
    const History history(host(), repository.git_dir);
    const std::string head = history.Tip(stored.head_url, pull.head);
    const std::string base = history.Tip(repository.url, pull.base);
    if (head == pull.head_commit && base == stored.searched_to) return pull;
    if (!head.empty()) pull.head_commit = head;
    if (!base.empty() && history.HasLanded(pull.head_commit, base, stored.searched_to)) {
      pull.state = sdk::PullState::kMerged;
    } else if (head.empty() || base.empty()) {
      pull.state = sdk::PullState::kClosed;
    }
    database.Query("UPDATE pulls SET state = ?, head_commit = ?, searched_to = ? WHERE number = ?",
                   {sdk::NameOf(pull.state), pull.head_commit, base, std::to_string(pull.number)});
    return pull;
  }
};

}  // namespace bottega::local

BOTTEGA_PLUGIN(bottega::local::Local, "local", BOTTEGA_VERSION)
