// What a task's journal holds beside the events of any node. These are stored, so their names and
// fields are kept for good.
#pragma once

#include "core/config/config.hpp"
#include "core/config/settings.hpp"
#include "core/node/events.hpp"

namespace bottega::task {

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
};
BOOST_DESCRIBE_STRUCT(Created, (),
                      (id, title, worktree, branch, base, start, roles, issue, fork, folder))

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

using Event = boost::mp11::mp_push_back<NodeEvent, Created, Approved, SettingsReread, TestsWaived,
                                        Rewound, Relocated, Removed, BranchDeleted>;

}  // namespace bottega::task
