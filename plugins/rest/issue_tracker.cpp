#include "rest/issue_tracker.hpp"

#include <ctime>

#include "common/text.hpp"
#include "rest/comments.hpp"
#include "rest/issue_rows.hpp"
#include "rest/records.hpp"
#include "rest/times.hpp"

namespace bottega::rest {
namespace {

/// Covers what changed while the pages of a listing were being read.
constexpr std::int64_t kOverlapSeconds = 600;
constexpr std::int64_t kRecentSeconds = std::int64_t{24} * 60 * 60;

sdk::Issue IssueFrom(RepositoryApi& api, JsonView row, const Records& records) {
  const Bookkeeping& kept = records.bookkeeping();
  return {.id = IdOf(row),
          .url = row["html_url"].string(),
          .title = row["title"].string(),
          .body = SplitIssueKey(row["body"].text()).text,
          .closed = row["state"].text() == "closed",
          .author = api.AuthorOf(row),
          .labels = LabelsIn(row),
          .milestone = row["milestone"]["title"].string(),
          .parent = kept.parent.empty() ? api.ParentShownIn(row) : kept.parent,
          .blocked_by = kept.blocked_by,
          .fields = kept.fields,
          .damage = records.damage()};
}

void EditBookkeeping(RepositoryApi& api, Records& records, const sdk::EditIssue& request) {
  if (!request.parent && request.add_blocked_by.empty() && request.fields.empty()) return;
  const std::string parent = request.parent.value_or("");
  if (!parent.empty()) IssueRow(api, parent);
  Bookkeeping next = records.bookkeeping();
  next.parent = request.parent.value_or(next.parent);
  for (const std::string& blocker : request.add_blocked_by) {
    IssueRow(api, blocker);
    if (std::ranges::count(next.blocked_by, blocker) == 0) next.blocked_by.push_back(blocker);
  }
  next.fields = sdk::WithFields(next.fields, request.fields);
  records.Save(next);
  if (request.parent) api.ShowParent(request.issue, parent);
  for (const std::string& blocker : request.add_blocked_by) api.ShowBlocker(request.issue, blocker);
}

json::object ChangesIn(RepositoryApi& api, const sdk::EditIssue& request, JsonView row) {
  json::object changes;
  if (request.title) changes["title"] = FittedTitle(*request.title);
  if (request.closed) changes["state"] = *request.closed ? "closed" : "open";
  if (request.milestone) changes["milestone"] = api.MilestoneReference(*request.milestone);
  if (request.body) {
    changes["body"] =
        WithKey(*request.body, common::KeyOrRandom(SplitIssueKey(row["body"].text()).key),
                api.max_body_characters());
  }
  return changes;
}

}  // namespace

// Not by label alone: a person may have taken it off, and a forge may have dropped it.
std::optional<json::value> IssueTracker::IssueWithKey(RepositoryApi& api, const std::string& key,
                                                      const sdk::Strings& labels) {
  const std::scoped_lock lock(keys_mutex_);
  Keys& keys = keys_[&api];
  const auto read = [&](const sdk::Strings& wanted, std::int64_t since) {
    std::int64_t newest = 0;
    for (const json::value& row : IssueRows(api, wanted, since)) {
      const JsonView issue(&row);
      const std::string its_key = SplitIssueKey(issue["body"].text()).key;
      if (!its_key.empty() && IsTrusted(api, api.AuthorOf(issue)))
        keys.issues.emplace(its_key, IdOf(issue));
      newest = std::max(newest, SecondsOf(issue["updated_at"].text()));
    }
    return newest;
  };
  const sdk::Strings kind(labels.begin(), labels.begin() + (labels.empty() ? 0 : 1));
  if (!keys.kinds.contains(kind)) read(kind, 0);
  keys.kinds.insert(kind);
  if (keys.newest_change == 0) keys.newest_change = std::time(nullptr) - kRecentSeconds;
  keys.newest_change = std::max(keys.newest_change, read({}, keys.newest_change - kOverlapSeconds));
  if (!keys.issues.contains(key)) return std::nullopt;
  try {
    return IssueRow(api, keys.issues.at(key));
  } catch (const sdk::Error& error) {
    if (error.status() != BOTTEGA_NOT_FOUND) throw;
    keys.issues.erase(key);  // Someone deleted it, or moved it.
    return std::nullopt;
  }
}

json::value IssueTracker::FindOrCreate(RepositoryApi& api, const sdk::CreateIssue& request) {
  const std::string key = common::KeyOrRandom(request.key);
  const Client::Look look = [&] { return IssueWithKey(api, key, request.labels); };
  if (auto earlier = request.key.empty() ? std::nullopt : look()) return *earlier;
  json::object issue{{"title", FittedTitle(request.title)},
                     {"body", WithKey(request.body, key, api.max_body_characters())},
                     {"labels", api.LabelReferences(request.labels)}};
  if (!request.milestone.empty()) issue["milestone"] = api.MilestoneReference(request.milestone);
  return api.client().SendOnce("POST", api.Path("/issues"), issue, look);
}

sdk::TrackerInfo IssueTracker::Handle(const sdk::DescribeTracker& request) {
  RepositoryApi& api = ApiFor(request.repository);
  const json::value row = api.client().Get(api.Path(""));
  const JsonView has_issues = JsonView(&row)["has_issues"];
  if (has_issues.exists() && !has_issues.is_true()) {
    throw sdk::Error(BOTTEGA_UNSUPPORTED, "issues are turned off in " + request.repository.path,
                     kCureForNoIssues);
  }
  return {api.Account(), static_cast<std::int64_t>(api.max_body_characters())};
}

sdk::Issue IssueTracker::Handle(const sdk::CreateIssue& request) {
  RepositoryApi& api = ApiFor(request.repository);
  if (!request.parent.empty()) IssueRow(api, request.parent);
  const json::value row = FindOrCreate(api, request);
  const std::string id = IdOf(JsonView(&row));
  Records records(api, id);
  if (!request.parent.empty() && records.bookkeeping().parent.empty()) {
    EditBookkeeping(api, records, {{request.repository, id}, {}, {}, {}, {}, request.parent});
  }
  return IssueFrom(api, JsonView(&row), records);
}

sdk::Issues IssueTracker::Handle(const sdk::ListIssues& request) {
  RepositoryApi& api = ApiFor(request.repository);
  const bool wants_subtree = !request.below.empty() && request.labels.empty();
  const json::array rows =
      wants_subtree ? RowsBelow(api, request.below) : IssueRows(api, request.labels);
  std::map<std::string, json::array> comments = CommentsOnEach(api, rows);
  sdk::Issues listed;
  for (const json::value& row : rows) {
    const std::string id = IdOf(JsonView(&row));
    listed.issues.push_back(IssueFrom(api, JsonView(&row), Records(api, id, comments[id])));
  }
  return listed;
}

sdk::Issue IssueTracker::Handle(const sdk::GetIssue& request) {
  RepositoryApi& api = ApiFor(request.repository);
  const json::value row = IssueRow(api, request.issue);
  return IssueFrom(api, JsonView(&row), Records(api, request.issue));
}

sdk::Issue IssueTracker::Handle(const sdk::EditIssue& request) {
  RepositoryApi& api = ApiFor(request.repository);
  const json::value before = IssueRow(api, request.issue);
  if (request.title) FittedTitle(*request.title);  // Refuses before anything has changed.
  Records records(api, request.issue);
  EditBookkeeping(api, records, request);
  ChangeLabels(api, request.issue, request.add_labels, request.remove_labels);
  const json::object changes = ChangesIn(api, request, JsonView(&before));
  if (!changes.empty()) api.client().Send("PATCH", api.Path("/issues/" + request.issue), changes);
  const json::value after = IssueRow(api, request.issue);
  return IssueFrom(api, JsonView(&after), records);
}

sdk::Comments IssueTracker::Handle(const sdk::ListIssueComments& request) {
  RepositoryApi& api = ApiFor(request.repository);
  IssueRow(api, request.issue);
  return ListComments(api, request.issue);
}

sdk::Comment IssueTracker::Handle(const sdk::CommentOnIssue& request) {
  RepositoryApi& api = ApiFor(request.repository);
  IssueRow(api, request.issue);
  return AddComment(api, request.issue, request.body, request.key);
}

sdk::Done IssueTracker::Handle(const sdk::PutDocument& request) {
  RepositoryApi& api = ApiFor(request.repository);
  IssueRow(api, request.issue);
  Records(api, request.issue).PutDocument(sdk::CheckedKey(request.name), request.text);
  return {};
}

sdk::Documents IssueTracker::Handle(const sdk::GetDocuments& request) {
  RepositoryApi& api = ApiFor(request.repository);
  IssueRow(api, request.issue);
  return {Records(api, request.issue).Documents()};
}

}  // namespace bottega::rest
