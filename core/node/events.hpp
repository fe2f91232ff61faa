// What the history of any node may hold beside the engine's transitions. These are stored, so their
// names and fields are kept for good.
#pragma once

#include <boost/mp11/list.hpp>

#include "core/engine/history.hpp"
#include "core/system/text.hpp"

namespace bottega {

struct Noted {
  static constexpr const char* kType = "noted";
  std::string text;
};
BOOST_DESCRIBE_STRUCT(Noted, (), (text))

/// The work above the node, such as its story, has new notes.
struct NotedAbove {
  static constexpr const char* kType = "noted-above";
  std::string digest;  ///< Of all such notes.
};
BOOST_DESCRIBE_STRUCT(NotedAbove, (), (digest))

/// The base, or what others pushed to the branch, was merged in.
struct Synced {
  static constexpr const char* kType = "synced";
  std::string base_commit;
  std::string tree;
  Strings conflicts;
  bool follows_rewrite = false;  ///< The work got another history, after a force-push.
};
BOOST_DESCRIBE_STRUCT(Synced, (), (base_commit, tree, conflicts, follows_rewrite))

/// What was open on the pull request, for the next round.
struct FeedbackTaken {
  static constexpr const char* kType = "feedback-taken";
  std::string text;
  Strings marks;
  Strings threads;  ///< Those to reply on once the fix is pushed.
};
BOOST_DESCRIBE_STRUCT(FeedbackTaken, (), (text, marks, threads))

/// The branch was pushed and has a pull request.
struct Proposed {
  static constexpr const char* kType = "proposed";
  std::int64_t number = 0;
  std::string url;
  std::string commit;
  std::string tree;
  std::string proposed_at;
  std::string base_commit;  ///< What `commit` grew from.
};
BOOST_DESCRIBE_STRUCT(Proposed, (), (number, url, commit, tree, proposed_at, base_commit))

/// With no pull request: the work is about to be pushed onto its target, as this commit.
struct Pushed {
  static constexpr const char* kType = "pushed";
  std::string commit;
  std::string tree;
};
BOOST_DESCRIBE_STRUCT(Pushed, (), (commit, tree))

/// Something for a reader, which changes nothing.
struct Remarked {
  static constexpr const char* kType = "remarked";
  std::string text;
};
BOOST_DESCRIBE_STRUCT(Remarked, (), (text))

/// A person took new settings, so what was proved by the old ones counts no longer.
struct ProofsLapsed {
  static constexpr const char* kType = "proofs-lapsed";
};
BOOST_DESCRIBE_STRUCT(ProofsLapsed, (), ())

/// A person accepted the findings with these names, as they stood.
struct Accepted {
  static constexpr const char* kType = "accepted";
  Strings names;
  std::string by;
  std::string reason;
};
BOOST_DESCRIBE_STRUCT(Accepted, (), (names, by, reason))

using NodeEvent =
    boost::mp11::mp_push_back<engine::Transition, Noted, NotedAbove, Synced, FeedbackTaken,
                              Proposed, Pushed, Remarked, ProofsLapsed, Accepted>;

}  // namespace bottega
