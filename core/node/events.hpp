// The events that any node records beside the engine's transitions. They are stored on disk, so
// never rename one or its fields.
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
  std::string digest;  ///< A hash of all those notes.
};
BOOST_DESCRIBE_STRUCT(NotedAbove, (), (digest))

/// The base, or what others pushed to the branch, was merged in.
struct Synced {
  static constexpr const char* kType = "synced";
  std::string base_commit;
  std::string tree;
  Strings conflicts;
  bool follows_rewrite = false;  ///< A force-push gave the work a new history.
};
BOOST_DESCRIBE_STRUCT(Synced, (), (base_commit, tree, conflicts, follows_rewrite))

/// The pull request's open feedback was recorded for the next round.
struct FeedbackTaken {
  static constexpr const char* kType = "feedback-taken";
  std::string text;
  Strings marks;
  Strings threads;  ///< The review threads to reply to once the fix is pushed.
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
  std::string base_commit;  ///< The commit of the base branch that `commit` builds on.
};
BOOST_DESCRIBE_STRUCT(Proposed, (), (number, url, commit, tree, proposed_at, base_commit))

/// With no pull request: the work is about to be pushed onto its target, as this commit.
struct Pushed {
  static constexpr const char* kType = "pushed";
  std::string commit;
  std::string tree;
};
BOOST_DESCRIBE_STRUCT(Pushed, (), (commit, tree))

/// A line for the log, which changes no state.
struct Remarked {
  static constexpr const char* kType = "remarked";
  std::string text;
};
BOOST_DESCRIBE_STRUCT(Remarked, (), (text))

/// A person accepted new settings, so checks that passed under the old ones must run again.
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

/// A person gave the node fresh attempts.
struct BudgetsReset {
  static constexpr const char* kType = "budgets-reset";
};
BOOST_DESCRIBE_STRUCT(BudgetsReset, (), ())

/// The node's pull request is closed or merged, so further work needs another.
struct PullForgotten {
  static constexpr const char* kType = "pull-forgotten";
};
BOOST_DESCRIBE_STRUCT(PullForgotten, (), ())

/// The recorded feedback is dropped unanswered, so the next poll finds it again.
struct FeedbackDropped {
  static constexpr const char* kType = "feedback-dropped";
};
BOOST_DESCRIBE_STRUCT(FeedbackDropped, (), ())

/// The node's branch is gone. Its next one is cut from the target's tip.
struct BaseForgotten {
  static constexpr const char* kType = "base-forgotten";
};
BOOST_DESCRIBE_STRUCT(BaseForgotten, (), ())

using NodeEvent =
    boost::mp11::mp_push_back<engine::Transition, Noted, NotedAbove, Synced, FeedbackTaken,
                              Proposed, Pushed, Remarked, ProofsLapsed, Accepted, BudgetsReset,
                              PullForgotten, FeedbackDropped, BaseForgotten>;

}  // namespace bottega
