// The events that only a task records, beside those of any node. They are stored on disk, so never
// rename one or its fields.
#pragma once

#include "core/config/config.hpp"
#include "core/config/settings.hpp"
#include "core/node/events.hpp"

namespace bottega::task {

/// The options given to `go` or `review`, kept for later commands on the task.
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
  std::string reviews;        ///< The branch under review, for `bottega review`.
  bool is_untrusted = false;  ///< That branch is a non-collaborator's, so it runs only sandboxed.

  /// False if the request is the plan.
  bool needs_planner() const { return !is_quick && reviews.empty(); }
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
  Bindings roles;      ///< The bindings that differ from the configuration's.
  std::string issue;   ///< The issue's reference, as written in a pull request.
  std::string fork;    ///< Where `start` left the base, if it holds commits that the base lacks.
  std::string folder;  ///< The project's folder, in a repository that holds several.
  Orders orders;
  bool has_given_title = false;  ///< If so, the planner's subject does not replace the title.
  bool is_cut_later = false;     ///< The branch is cut from the base's tip when work begins.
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
  std::string folder;  ///< The folder that the settings came from.
};
BOOST_DESCRIBE_STRUCT(Approved, (), (plan_sha256, roles, rounds, highest_item, settings, folder))

/// bottega.json was read again, with a person's consent or after a check could not run.
struct SettingsReread {
  static constexpr const char* kType = "settings-reread";
  Settings settings;
  std::string folder;  ///< The folder that the settings came from.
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
  std::string saved;  ///< The ref that holds the files from before the rewind.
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
  std::string saved;  ///< The ref that holds the work.

  /// `prune` saves nothing, since it clears only what is merged.
  bool was_pruned() const { return saved.empty(); }
};
BOOST_DESCRIBE_STRUCT(Removed, (), (saved))

/// From here on, a branch with the task's branch name belongs to someone else.
struct BranchDeleted {
  static constexpr const char* kType = "branch-deleted";
};
BOOST_DESCRIBE_STRUCT(BranchDeleted, (), ())

using Event =
    boost::mp11::mp_push_back<NodeEvent, Created, Approved, Unapproved, Retitled, SettingsReread,
                              TestsWaived, Rewound, Relocated, Removed, BranchDeleted>;

}  // namespace bottega::task
