// The events in a story's journal, beside those of any node. They are stored, so their names and
// fields must never change. An entry with a "scenario" key is about that scenario.
#pragma once

#include "core/atdd/scenarios.hpp"
#include "core/config/frozen.hpp"
#include "core/node/events.hpp"

namespace bottega::atdd {

struct Opened {
  static constexpr const char* kType = "opened";
  std::string trunk;
  std::string start;        ///< The trunk's tip when the story was opened.
  std::string spec_folder;  ///< Relative to the repository's root.
  std::string folder;       ///< The project's folder, in a repository that holds several.
};
BOOST_DESCRIBE_STRUCT(Opened, (), (trunk, start, spec_folder, folder))

/// The story in the user's words.
struct Told {
  static constexpr const char* kType = "told";
  std::string text;
  std::string issue;  ///< A reference to the issue that the story came from, if any.
};
BOOST_DESCRIBE_STRUCT(Told, (), (text, issue))

/// These roles are to work again, although their files exist.
struct RedoAsked {
  static constexpr const char* kType = "redo-asked";
  Strings roles;
};
BOOST_DESCRIBE_STRUCT(RedoAsked, (), (roles))

struct SpecApproved {
  static constexpr const char* kType = "spec-approved";
  std::string spec_sha256;
};
BOOST_DESCRIBE_STRUCT(SpecApproved, (), (spec_sha256))

struct IssueLink {
  std::string id;
  std::string reference;  ///< How a pull request refers to the issue, such as "#12".
};
BOOST_DESCRIBE_STRUCT(IssueLink, (), (id, reference))

struct FiledScenario : Scenario {
  IssueLink issue;
};
BOOST_DESCRIBE_STRUCT(FiledScenario, (Scenario), (issue))

/// The approved spec is on the integration branch, and has its issues.
struct Filed {
  static constexpr const char* kType = "filed";
  std::string spec_sha256;
  std::string integration_branch;
  IssueLink parent;
  IssueLink us;
  std::vector<FiledScenario> scenarios;
};
BOOST_DESCRIBE_STRUCT(Filed, (), (spec_sha256, integration_branch, parent, us, scenarios))

/// The final pull request, as bottega last left or saw it.
struct Presented {
  static constexpr const char* kType = "presented";
  std::int64_t number = 0;
  std::string url;
  bool is_complete = false;
  bool is_merged = false;

  bool operator==(const Presented&) const = default;
};
BOOST_DESCRIBE_STRUCT(Presented, (), (number, url, is_complete, is_merged))

/// The settings with which the story's scenarios are checked from now on.
struct SettingsFrozen {
  static constexpr const char* kType = "settings-frozen";
  Frozen settings;
};
BOOST_DESCRIBE_STRUCT(SettingsFrozen, (), (settings))

/// A person gave the story up. Its work is saved, and its worktrees are about to be removed.
struct Removed {
  static constexpr const char* kType = "removed";
};
BOOST_DESCRIBE_STRUCT(Removed, (), ())

using StoryEvent = boost::mp11::mp_push_back<NodeEvent, Opened, Told, RedoAsked, SpecApproved,
                                             Filed, Presented, SettingsFrozen, Removed>;

/// The scenario has a branch.
struct Begun {
  static constexpr const char* kType = "begun";
  std::string branch;
  std::string base_commit;
  std::string tree;
  std::string local_branch;  ///< Differs from `branch` if the user has a branch of that name.
};
BOOST_DESCRIBE_STRUCT(Begun, (), (branch, base_commit, tree, local_branch))

/// The test files written in the red phase. They must stay as they are in `tree`.
struct TestsWritten {
  static constexpr const char* kType = "tests-written";
  Strings files;
  std::string tree;
  bool was_delivered = false;  ///< An earlier scenario built the behaviour, so green is skipped.
  Strings failing;             ///< The tests in those files that failed, where results name them.
};
BOOST_DESCRIBE_STRUCT(TestsWritten, (), (files, tree, was_delivered, failing))

/// The scenario was escalated, and the report was posted on its issue.
struct Escalated {
  static constexpr const char* kType = "escalated";
  std::string phase;
  std::string reason;
  std::string artifacts;  ///< The report's path, relative to the repository's root.
};
BOOST_DESCRIBE_STRUCT(Escalated, (), (phase, reason, artifacts))

/// The scenario starts over.
struct Requeued {
  static constexpr const char* kType = "requeued";
};
BOOST_DESCRIBE_STRUCT(Requeued, (), ())

using ScenarioEvent =
    boost::mp11::mp_push_back<NodeEvent, Begun, TestsWritten, Escalated, Requeued>;

}  // namespace bottega::atdd
