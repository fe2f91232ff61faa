// Payloads of bottega.tracker/1. Each request names its method and the type of its reply. Keys and
// long texts are as in forge.hpp.
#pragma once

#include <bottega/service.hpp>

namespace bottega::sdk {

struct TrackerInfo {
  std::string account;
  std::optional<std::int64_t> max_body_characters;
};
BOOST_DESCRIBE_STRUCT(TrackerInfo, (), (account, max_body_characters))

struct DescribeTracker {
  static constexpr const char* kMethod = "describe_tracker";
  using Reply = TrackerInfo;
  Remote repository;
};
BOOST_DESCRIBE_STRUCT(DescribeTracker, (), (repository))

/// Never a pull request, even where the two share their numbers.
struct Issue {
  std::string id;
  std::string url;
  std::string title;
  std::string body;
  bool closed = false;
  Author author;
  Strings labels;
  std::string milestone;  ///< Its title.
  std::string parent;     ///< An issue's children are those that name it here.
  Strings blocked_by;     ///< In the order added. They do not stop it from being closed.
  /// Bookkeeping, such as "pipeline.step". Only a collaborator's is believed.
  Variables fields;
  /// Set when someone edited the bookkeeping by hand. `parent`, `blocked_by` and `fields` are then
  /// not to be relied on, and changing them is a BOTTEGA_CONFLICT.
  std::string damage;
};
BOOST_DESCRIBE_STRUCT(Issue, (),
                      (id, url, title, body, closed, author, labels, milestone, parent, blocked_by,
                       fields, damage))

struct Issues {
  std::vector<Issue> issues;
  /// Empty when these are the last. A plugin may give a long listing in parts, which is quicker.
  std::string next_cursor;
};
BOOST_DESCRIBE_STRUCT(Issues, (), (issues, next_cursor))

/// Labels and a milestone that do not exist are made. A parent that does not is BOTTEGA_NOT_FOUND.
struct CreateIssue {
  static constexpr const char* kMethod = "create_issue";
  using Reply = Issue;
  Remote repository;
  std::string title;
  std::string body;
  Strings labels;
  std::string milestone;
  std::string parent;
  std::string key;
  /// The issue during whose work this one was found, for a tracker that can show that.
  std::string discovered_from;
};
BOOST_DESCRIBE_STRUCT(CreateIssue, (),
                      (repository, title, body, labels, milestone, parent, key, discovered_from))

/// Open and closed ones, oldest first. Its cost follows the pages, not the issues.
struct ListIssues {
  static constexpr const char* kMethod = "list_issues";
  using Reply = Issues;
  Remote repository;
  Strings labels;      ///< Only those that have all of these.
  std::string cursor;  ///< Empty, or the `next_cursor` of the part before.
  /// If set, the caller wants only this issue's children, at any depth, and already has those that
  /// it gave a parent itself. A plugin may then leave out all others.
  std::string below;
};
BOOST_DESCRIBE_STRUCT(ListIssues, (), (repository, labels, cursor, below))

/// The start of every request about one issue. BOTTEGA_NOT_FOUND when there is none.
struct AboutIssue {
  Remote repository;
  std::string issue;
};
BOOST_DESCRIBE_STRUCT(AboutIssue, (), (repository, issue))

struct GetIssue : AboutIssue {
  static constexpr const char* kMethod = "get_issue";
  using Reply = Issue;
};
BOOST_DESCRIBE_STRUCT(GetIssue, (AboutIssue), ())

/// kHeldUp: it cannot go on until a person acts.
BOOST_DEFINE_ENUM_CLASS(Activity, kNotBegun, kUnderWay, kHeldUp)

/// A null field stays as it is, and an empty milestone or parent is removed. `fields` change
/// together or not at all. Nothing changes when they are over their limit (BOTTEGA_INVALID), or a
/// parent or a blocker is missing (BOTTEGA_NOT_FOUND). The caller keeps cycles out, and does not
/// change one issue from two calls at once.
struct EditIssue : AboutIssue {
  static constexpr const char* kMethod = "edit_issue";
  using Reply = Issue;
  std::optional<std::string> title;
  std::optional<std::string> body;
  std::optional<bool> closed;
  std::optional<std::string> milestone;
  std::optional<std::string> parent;
  Strings add_labels;
  Strings remove_labels;
  Strings add_blocked_by;
  Variables fields;  ///< To set; an empty value removes one. Together at most 48 KiB on an issue.
  /// How the work on an open issue stands, for a tracker that can show that. It is never read back.
  std::optional<Activity> activity;
};
BOOST_DESCRIBE_STRUCT(EditIssue, (AboutIssue),
                      (title, body, closed, milestone, parent, add_labels, remove_labels,
                       add_blocked_by, fields, activity))

/// Without those that hold bookkeeping and documents.
struct ListIssueComments : AboutIssue {
  static constexpr const char* kMethod = "list_issue_comments";
  using Reply = Comments;
};
BOOST_DESCRIBE_STRUCT(ListIssueComments, (AboutIssue), ())

struct CommentOnIssue : AboutIssue {
  static constexpr const char* kMethod = "comment_on_issue";
  using Reply = Comment;
  std::string body;
  std::string key;
};
BOOST_DESCRIBE_STRUCT(CommentOnIssue, (AboutIssue), (body, key))

/// Keeps a text of any length on the issue, exactly. A reader sees all of the old one or all of
/// the new. `name` is spelled like a key.
struct PutDocument : AboutIssue {
  static constexpr const char* kMethod = "put_document";
  using Reply = Done;
  std::string name;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(PutDocument, (AboutIssue), (name, text))

struct Documents {
  Variables documents;  ///< Name to text.
};
BOOST_DESCRIBE_STRUCT(Documents, (), (documents))

/// BOTTEGA_CONFLICT when someone edited or deleted a part of one.
struct GetDocuments : AboutIssue {
  static constexpr const char* kMethod = "get_documents";
  using Reply = Documents;
};
BOOST_DESCRIBE_STRUCT(GetDocuments, (AboutIssue), ())

using TrackerRequests =
    boost::mp11::mp_list<DescribeTracker, CreateIssue, ListIssues, GetIssue, EditIssue,
                         ListIssueComments, CommentOnIssue, PutDocument, GetDocuments>;

}  // namespace bottega::sdk
