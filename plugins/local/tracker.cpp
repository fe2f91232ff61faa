#include "tracker.hpp"

#include "common/text.hpp"
#include "items.hpp"

namespace bottega::local {
namespace {

/// Few enough that each part is made in memory which the one before has warmed.
constexpr std::size_t kIssuesInPart = 200;

sdk::Issue IssueFrom(const Database& database, Database::Row row) {
  sdk::Issue issue{.id = row[0],
                   // No path: it may end up in a pull request on a public forge.
                   .url = "local:issues/" + row[0],
                   .title = std::move(row[1]),
                   .body = std::move(row[2]),
                   .closed = row[3] == "1",
                   .author = AuthorNamed(row[4]),
                   .milestone = row[6],
                   .parent = row[7]};
  try {
    issue.labels = sdk::Decode<sdk::Strings>(row[5]);
    issue.blocked_by = sdk::Decode<sdk::Strings>(row[8]);
    issue.fields = sdk::Decode<sdk::Variables>(row[9]);
  } catch (const sdk::JsonError&) {
    issue.damage = "issue " + issue.id + " was edited by hand in " + database.path();
  }
  return issue;
}

std::vector<sdk::Issue> SelectIssues(Database& database, const std::string& condition,
                                     const sdk::Strings& values) {
  const std::string sql =
      "SELECT number, title, body, closed, author, labels, milestone, parent, blocked_by, fields "
      "FROM issues WHERE " +
      condition + " ORDER BY number LIMIT " + std::to_string(kIssuesInPart);
  std::vector<sdk::Issue> issues;
  for (Database::Row& row : database.Query(sql, values)) {
    issues.push_back(IssueFrom(database, std::move(row)));
  }
  return issues;
}

sdk::Issue FindIssue(Database& database, const std::string& id) {
  const std::vector<sdk::Issue> found = SelectIssues(database, "number = ?", {id});
  // SQLite takes "1.0" and " 1" for 1.
  if (!found.empty() && found.front().id == id) return found.front();
  throw sdk::Error(BOTTEGA_NOT_FOUND, "there is no issue \"" + id + "\" in " + database.path(),
                   R"(check the number, or name another "tracker" in bottega.json)");
}

/// Makes it if it is new; `key` matters only then.
void SaveIssue(Database& database, const sdk::Issue& issue, const std::string& key = {}) {
  database.Query(
      "INSERT INTO issues (number, title, body, closed, author, labels, milestone, parent, "
      "blocked_by, fields, key) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, nullif(?11, '')) "
      "ON CONFLICT (number) DO UPDATE SET title = ?2, body = ?3, closed = ?4, labels = ?6, "
      "milestone = ?7, parent = ?8, blocked_by = ?9, fields = ?10",
      {issue.id, issue.title, issue.body, issue.closed ? "1" : "0", issue.author.login,
       sdk::Encode(issue.labels), issue.milestone, issue.parent, sdk::Encode(issue.blocked_by),
       sdk::Encode(issue.fields), key});
}

sdk::Issue Edited(sdk::Issue issue, const sdk::EditIssue& edit) {
  if (edit.title) issue.title = common::CheckedTitle(*edit.title);
  issue.body = edit.body.value_or(issue.body);
  issue.closed = edit.closed.value_or(issue.closed);
  issue.milestone = edit.milestone.value_or(issue.milestone);
  issue.parent = edit.parent.value_or(issue.parent);
  issue.labels = Changed(issue.labels, edit.add_labels, edit.remove_labels);
  issue.blocked_by = Changed(issue.blocked_by, edit.add_blocked_by);
  issue.fields = sdk::WithFields(issue.fields, edit.fields);
  return issue;
}

}  // namespace

sdk::TrackerInfo Tracker::Handle(const sdk::DescribeTracker& request) {
  const Database database(host_, request.repository);
  return {.account = Account()};
}

sdk::Issue Tracker::Handle(const sdk::CreateIssue& request) {
  Database database(host_, request.repository);
  database.Begin();
  if (!request.key.empty()) {
    const auto earlier = SelectIssues(database, "key = ?", {sdk::CheckedKey(request.key)});
    if (!earlier.empty()) return earlier.front();
  }
  if (!request.parent.empty()) FindIssue(database, request.parent);
  const sdk::Issue issue{.id = std::to_string(database.NextNumber()),
                         .title = common::CheckedTitle(request.title),
                         .body = request.body,
                         .author = AuthorNamed(Account()),
                         .labels = Changed({}, request.labels),
                         .milestone = request.milestone,
                         .parent = request.parent};
  SaveIssue(database, issue, request.key);
  database.Commit();
  return FindIssue(database, issue.id);
}

sdk::Issues Tracker::Handle(const sdk::ListIssues& request) {
  Database database(host_, request.repository);
  sdk::Issues listed{
      SelectIssues(database, "number > ?", {request.cursor.empty() ? "0" : request.cursor})};
  if (listed.issues.size() == kIssuesInPart) listed.next_cursor = listed.issues.back().id;
  for (const std::string& label : request.labels) {
    std::erase_if(listed.issues, [&](const sdk::Issue& issue) {
      return std::ranges::count(issue.labels, label) == 0;
    });
  }
  return listed;
}

sdk::Issue Tracker::Handle(const sdk::GetIssue& request) {
  Database database(host_, request.repository);
  return FindIssue(database, request.issue);
}

sdk::Issue Tracker::Handle(const sdk::EditIssue& request) {
  Database database(host_, request.repository);
  database.Begin();
  sdk::Issue issue = Edited(FindIssue(database, request.issue), request);
  // Saving would write over what could not be read.
  if (!issue.damage.empty()) throw sdk::Error(BOTTEGA_CONFLICT, issue.damage, "undo that edit");
  if (!request.parent.value_or("").empty()) FindIssue(database, issue.parent);
  for (const std::string& blocker : request.add_blocked_by) FindIssue(database, blocker);
  SaveIssue(database, issue);
  database.Commit();
  return issue;
}

sdk::Comments Tracker::Handle(const sdk::ListIssueComments& request) {
  Database database(host_, request.repository);
  return CommentsOn(database, FindIssue(database, request.issue).id);
}

sdk::Comment Tracker::Handle(const sdk::CommentOnIssue& request) {
  Database database(host_, request.repository);
  return AddComment(database, FindIssue(database, request.issue).id, request.body, request.key);
}

sdk::Done Tracker::Handle(const sdk::PutDocument& request) {
  Database database(host_, request.repository);
  database.Query(
      "REPLACE INTO documents (number, name, text) VALUES (?, ?, ?)",
      {FindIssue(database, request.issue).id, sdk::CheckedKey(request.name), request.text});
  return {};
}

sdk::Documents Tracker::Handle(const sdk::GetDocuments& request) {
  Database database(host_, request.repository);
  sdk::Documents found;
  for (Database::Row& row : database.Query("SELECT name, text FROM documents WHERE number = ?",
                                           {FindIssue(database, request.issue).id})) {
    found.documents[row[0]] = std::move(row[1]);
  }
  return found;
}

}  // namespace bottega::local
