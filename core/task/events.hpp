// What a task's journal holds beside the events of any node. These are stored, so their names and
// fields are kept for good.
#pragma once

#include "core/config/config.hpp"
#include "core/config/settings.hpp"
#include "core/node/events.hpp"

namespace bottega::task {

/// What `go` or `review` was told, for the commands that go on with the task.
struct Orders {
  bool approves = false;
  bool opens_pull_request = false;
  bool draft = false;
  bool is_quick = false;  ///< The request is the plan, and there is no judge.
  bool is_later = false;
  std::optional<int> rounds;
  std::optional<std::string> waive_tests;
  std::optional<double> budget_usd;
  Strings after;              ///< The tasks that must be merged first.
  std::string reviews;        ///< Someone else's branch, which is its work.
  bool is_untrusted = false;  ///< That branch is a stranger's, whose code runs only in the sandbox.
};
BOOST_DESCRIBE_STRUCT(Orders, (),
                      (approves, opens_pull_request, draft, is_quick, is_later, rounds, waive_tests,
                       budget_usd, after, reviews, is_untrusted))

struct Created {
  static constexpr const char* kType = "created";
  std::string id;
  std::string title;
  fs::path worktree;
  std::string branch;
  std::string base;
  std::string start;   ///< The commit that the branch was cut from.
  Bindings roles;      ///< Those that differ from the configuration's.
  std::string issue;   ///< As a pull request refers to it.
  std::string fork;    ///< Where `start` left the base, if it holds commits that the base lacks.
  std::string folder;  ///< Of the project, in a repository that holds several.
  Orders orders;
  bool has_given_title = false;  ///< Which a planner's subject does not replace.
  bool is_cut_later = false;     ///< From the base's tip, once its work begins.
};
BOOST_DESCRIBE_STRUCT(Created, (),
                      (id, title, worktree, branch, base, start, roles, issue, fork, folder, orders,
                       has_given_title, is_cut_later))

struct Approved {
  static constexpr const char* kType = "approved";
  std::string plan_sha256;
  Bindings roles;
  int rounds = 0;
  int highest_item = 0;
  Settings settings;
  std::string folder;  ///< That of the settings.
};
BOOST_DESCRIBE_STRUCT(Approved, (), (plan_sha256, roles, rounds, highest_item, settings, folder))

/// bottega.json was read again, on a person's word or after a floor could not run.
struct SettingsReread {
  static constexpr const char* kType = "settings-reread";
  Settings settings;
  std::string folder;  ///< That of the settings.
};
BOOST_DESCRIBE_STRUCT(SettingsReread, (), (settings, folder))

/// The task is to be planned again. Its work stays.
struct Unapproved {
  static constexpr const char* kType = "unapproved";
};
BOOST_DESCRIBE_STRUCT(Unapproved, (), ())

struct Retitled {
  static constexpr const char* kType = "retitled";
  std::string title;
};
BOOST_DESCRIBE_STRUCT(Retitled, (), (title))

struct TestsWaived {
  static constexpr const char* kType = "tests-waived";
  std::string reason;
};
BOOST_DESCRIBE_STRUCT(TestsWaived, (), (reason))

struct Rewound {
  static constexpr const char* kType = "rewound";
  int run = 0;
  std::string saved;  ///< The ref that holds what was there.
};
BOOST_DESCRIBE_STRUCT(Rewound, (), (run, saved))

/// The repository was moved, and the worktree's place with it.
struct Relocated {
  static constexpr const char* kType = "relocated";
  fs::path worktree;
};
BOOST_DESCRIBE_STRUCT(Relocated, (), (worktree))

/// The work is saved, and the worktree and branch are about to go.
struct Removed {
  static constexpr const char* kType = "removed";
  std::string saved;
};
BOOST_DESCRIBE_STRUCT(Removed, (), (saved))

/// From here on, a branch of its name is somebody else's.
struct BranchDeleted {
  static constexpr const char* kType = "branch-deleted";
};
BOOST_DESCRIBE_STRUCT(BranchDeleted, (), ())

using Event =
    boost::mp11::mp_push_back<NodeEvent, Created, Approved, Unapproved, Retitled, SettingsReread,
                              TestsWaived, Rewound, Relocated, Removed, BranchDeleted>;

}  // namespace bottega::task
