// Payloads of bottega.forge/1. Each request names its method and the type of its reply.
//
// A request with a `key` is idempotent: made again with the same key, it gives what the first one
// made. A key is 1 to 200 letters, digits and "._:/-", and is unique within what holds the thing:
// a thread, a pull request, an issue or a repository. With an empty key, each call makes a new one.
// The caller does not use one key from two calls at once.
//
// A text over `max_body_characters` is cut, and so is a title that is too long for the forge. An
// empty title is BOTTEGA_INVALID. Labels come in no set order.
#pragma once

#include <bottega/service.hpp>

namespace bottega::sdk {

BOOST_DEFINE_ENUM_CLASS(MergeMethod, kSquash, kMerge, kRebase)

/// The methods of an ability that the forge lacks answer BOTTEGA_UNSUPPORTED.
struct ForgeInfo {
  std::string account;  ///< Who is signed in.
  bool has_checks = false;
  bool has_reviews = false;  ///< Reviews and their threads.
  bool can_resolve_threads = false;
  std::optional<std::int64_t> max_body_characters;
  std::vector<MergeMethod> merge_methods;  ///< Those that the repository allows. Empty if unknown.
};
BOOST_DESCRIBE_STRUCT(ForgeInfo, (),
                      (account, has_checks, has_reviews, can_resolve_threads, max_body_characters,
                       merge_methods))

/// Checks that the forge can be reached and used.
struct DescribeForge {
  static constexpr const char* kMethod = "describe_forge";
  using Reply = ForgeInfo;
  Remote repository;
};
BOOST_DESCRIBE_STRUCT(DescribeForge, (), (repository))

// ---- Pull requests ----

BOOST_DEFINE_ENUM_CLASS(PullState, kOpen, kMerged, kClosed)
/// kUnknown: not worked out yet, so ask again. kBlocked: a rule, such as an approval, holds it up.
BOOST_DEFINE_ENUM_CLASS(Mergeability, kUnknown, kMergeable, kConflicting, kBlocked)

struct Pull {
  std::int64_t number = 0;
  std::string url;
  std::string title;
  std::string body;
  std::string head;
  std::string base;
  bool draft = false;
  PullState state = PullState::kOpen;
  std::string head_commit;
  std::string merge_commit;  ///< Only once it is merged: the commit that landed it on the base.
  Mergeability mergeability = Mergeability::kUnknown;  ///< Only get_pull works it out.
  Strings labels;
  /// A rule merges it only while its head holds the base's tip. That alone is not kBlocked. Only
  /// get_pull works it out.
  bool needs_latest_base = false;
  /// Who opened it. Only get_pull says so, and only if it is asked to. Without that, its code is
  /// taken for a stranger's.
  std::optional<Author> author;
};
BOOST_DESCRIBE_STRUCT(Pull, (),
                      (number, url, title, body, head, base, draft, state, head_commit,
                       merge_commit, mergeability, labels, needs_latest_base, author))

struct Pulls {
  std::vector<Pull> pulls;
};
BOOST_DESCRIBE_STRUCT(Pulls, (), (pulls))

/// The pull requests from one branch of one repository, in any state and to any base, newest first.
/// The branch may be gone.
struct FindPulls {
  static constexpr const char* kMethod = "find_pulls";
  using Reply = Pulls;
  Remote repository;
  Remote head_repository;
  std::string head;
};
BOOST_DESCRIBE_STRUCT(FindPulls, (), (repository, head_repository, head))

/// The start of every request about one pull request. BOTTEGA_NOT_FOUND when there is none.
struct AboutPull {
  Remote repository;
  std::int64_t number = 0;
};
BOOST_DESCRIBE_STRUCT(AboutPull, (), (repository, number))

struct GetPull : AboutPull {
  static constexpr const char* kMethod = "get_pull";
  using Reply = Pull;
  bool with_author = false;  ///< Telling who is a collaborator can take more requests.
};
BOOST_DESCRIBE_STRUCT(GetPull, (AboutPull), (with_author))

/// BOTTEGA_CONFLICT when one is already open from that head to that base. BOTTEGA_INVALID when a
/// branch is missing, or the head has no commit that the base lacks.
struct OpenPull {
  static constexpr const char* kMethod = "open_pull";
  using Reply = Pull;
  Remote repository;
  Remote head_repository;
  std::string head;
  std::string base;
  std::string title;
  std::string body;
  bool draft = false;
};
BOOST_DESCRIBE_STRUCT(OpenPull, (), (repository, head_repository, head, base, title, body, draft))

/// A null field stays as it is. A label that does not exist is made, and removing one that is not
/// there does nothing. BOTTEGA_INVALID when the base is missing.
struct EditPull : AboutPull {
  static constexpr const char* kMethod = "edit_pull";
  using Reply = Pull;
  std::optional<std::string> title;
  std::optional<std::string> body;
  std::optional<std::string> base;
  std::optional<bool> draft;
  std::optional<bool> closed;
  Strings add_labels;
  Strings remove_labels;
};
BOOST_DESCRIBE_STRUCT(EditPull, (AboutPull),
                      (title, body, base, draft, closed, add_labels, remove_labels))

/// BOTTEGA_CONFLICT when the head or the base is not the expected one, or it cannot be merged: it
/// conflicts, is a draft or is closed. One that is already merged at that head is given back as it
/// is. It does not look at checks or reviews, and leaves the branch.
struct MergePull : AboutPull {
  static constexpr const char* kMethod = "merge_pull";
  using Reply = Pull;
  std::string expected_head;  ///< A commit.
  std::string expected_base;  ///< A branch.
  MergeMethod method = MergeMethod::kSquash;
  std::string title;  ///< Of the commit; empty for the forge's own. A rebase makes none.
  std::string message;
};
BOOST_DESCRIBE_STRUCT(MergePull, (AboutPull),
                      (expected_head, expected_base, method, title, message))

// ---- Checks ----

/// kPending: also one that waits for a person, as for an approval. kNeutral: skipped, or ended with
/// no opinion.
BOOST_DEFINE_ENUM_CLASS(CheckState, kPending, kPassed, kFailed, kNeutral)

struct Check {
  std::string id;
  std::string name;
  CheckState state = CheckState::kPending;
  std::string url;
  std::string summary;
};
BOOST_DESCRIBE_STRUCT(Check, (), (id, name, state, url, summary))

struct Checks {
  std::vector<Check> checks;
};
BOOST_DESCRIBE_STRUCT(Checks, (), (checks))

/// The latest result of each check and status on a commit. None is not the same as passed.
struct ListChecks {
  static constexpr const char* kMethod = "list_checks";
  using Reply = Checks;
  Remote repository;
  std::string commit;
};
BOOST_DESCRIBE_STRUCT(ListChecks, (), (repository, commit))

struct CheckLog {
  /// At most 64 KiB, which end at the failure if the log shows where that is. Empty when the forge
  /// has no log for the check.
  std::string text;
  std::string whole;  ///< At most the last 4 MiB. May be empty.
};
BOOST_DESCRIBE_STRUCT(CheckLog, (), (text, whole))

struct GetCheckLog {
  static constexpr const char* kMethod = "get_check_log";
  using Reply = CheckLog;
  Remote repository;
  std::string check;  ///< Its id.
};
BOOST_DESCRIBE_STRUCT(GetCheckLog, (), (repository, check))

// ---- Reviews and comments ----

BOOST_DEFINE_ENUM_CLASS(ReviewState, kCommented, kApproved, kChangesRequested, kDismissed)

struct Review {
  std::string id;
  Author author;
  ReviewState state = ReviewState::kCommented;
  std::string body;
  std::string commit;
  std::string submitted_at;
};
BOOST_DESCRIBE_STRUCT(Review, (), (id, author, state, body, commit, submitted_at))

struct Reviews {
  std::vector<Review> reviews;
};
BOOST_DESCRIBE_STRUCT(Reviews, (), (reviews))

/// Those that were submitted, oldest first.
struct ListReviews : AboutPull {
  static constexpr const char* kMethod = "list_reviews";
  using Reply = Reviews;
};
BOOST_DESCRIBE_STRUCT(ListReviews, (AboutPull), ())

/// The comments on one place in the code.
struct Thread {
  std::string id;
  std::string path;
  std::optional<std::int64_t> line;
  bool resolved = false;
  std::vector<Comment> comments;
};
BOOST_DESCRIBE_STRUCT(Thread, (), (id, path, line, resolved, comments))

struct Threads {
  std::vector<Thread> threads;
};
BOOST_DESCRIBE_STRUCT(Threads, (), (threads))

struct ListThreads : AboutPull {
  static constexpr const char* kMethod = "list_threads";
  using Reply = Threads;
};
BOOST_DESCRIBE_STRUCT(ListThreads, (AboutPull), ())

struct ReplyToThread : AboutPull {
  static constexpr const char* kMethod = "reply_to_thread";
  using Reply = Comment;
  std::string thread;
  std::string body;
  std::string key;
};
BOOST_DESCRIBE_STRUCT(ReplyToThread, (AboutPull), (thread, body, key))

/// BOTTEGA_UNSUPPORTED unless `can_resolve_threads`.
struct ResolveThread : AboutPull {
  static constexpr const char* kMethod = "resolve_thread";
  using Reply = Done;
  std::string thread;
};
BOOST_DESCRIBE_STRUCT(ResolveThread, (AboutPull), (thread))

/// The conversation, without reviews and threads.
struct ListPullComments : AboutPull {
  static constexpr const char* kMethod = "list_pull_comments";
  using Reply = Comments;
};
BOOST_DESCRIBE_STRUCT(ListPullComments, (AboutPull), ())

struct CommentOnPull : AboutPull {
  static constexpr const char* kMethod = "comment_on_pull";
  using Reply = Comment;
  std::string body;
  std::string key;
};
BOOST_DESCRIBE_STRUCT(CommentOnPull, (AboutPull), (body, key))

using ForgeRequests =
    boost::mp11::mp_list<DescribeForge, FindPulls, GetPull, OpenPull, EditPull, MergePull,
                         ListChecks, GetCheckLog, ListReviews, ListThreads, ReplyToThread,
                         ResolveThread, ListPullComments, CommentOnPull>;

}  // namespace bottega::sdk
