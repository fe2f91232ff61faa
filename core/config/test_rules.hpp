// The rows of profiles/test-commands.json.
#pragma once

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>

#include "core/config/workspaces.hpp"

namespace bottega {

/// A file that says something about a project. Lines that start with "#" are not read.
struct ProjectSign {
  Strings files;  ///< Globs, of which one must fit.
  std::string holds;
  std::string target;  ///< Of a makefile.
  Strings beside;      ///< Globs for another file, of which one must fit.
  /// Below the top, the file must hold this to mark a project, and not a part of one.
  std::string holds_below_top;
  bool only_at_top = false;
};
BOOST_DESCRIBE_STRUCT(ProjectSign, (), (files, holds, target, beside, holds_below_top, only_at_top))

/// A condition fits a project that has one of `when`, and none of `unless`.
struct ProjectCondition {
  std::vector<ProjectSign> when;
  std::vector<ProjectSign> unless;
};
BOOST_DESCRIBE_STRUCT(ProjectCondition, (), (when, unless))

struct TestOption : ProjectCondition {
  std::string add;                    ///< Goes after the command.
  std::string variable;               ///< An assignment that goes before it.
  bool only_without_manager = false;  ///< It makes up for the project not being installed.
};
BOOST_DESCRIBE_STRUCT(TestOption, (ProjectCondition), (add, variable, only_without_manager))

/// Which folders a rule's command has to run in.
BOOST_DEFINE_ENUM_CLASS(TestedFolders, kOwn, kScripts, kModules)

struct TestRule : ProjectCondition {
  std::string test_cmd;
  std::string manifest;  ///< Names the package managers that can run the command.
  TestedFolders folders = TestedFolders::kOwn;
  Strings caches;

  std::string program() const { return test_cmd.substr(0, test_cmd.find(' ')); }
};
BOOST_DESCRIBE_STRUCT(TestRule, (ProjectCondition), (test_cmd, manifest, folders, caches))

struct PackageManager {
  Strings locks;  ///< With none, it is the one for a project that has no lock file.
  std::string setup_cmd;
  std::string run;            ///< Stands before a program that it has installed.
  std::string script_cmd;     ///< Runs one package's test script.
  std::string workspace_cmd;  ///< Runs the test scripts of a workspace's packages.
  std::string including_top;  ///< The same, with the top's own script.
  bool is_optional = false;  ///< Nothing is locked, so programs that are installed already will do.
  /// For each table of pyproject.toml, the option of setup_cmd that installs one of its lists.
  std::map<std::string, std::string> optional_lists;
};
BOOST_DESCRIBE_STRUCT(PackageManager, (),
                      (locks, setup_cmd, run, script_cmd, workspace_cmd, including_top, is_optional,
                       optional_lists))

BOOST_DESCRIBE_STRUCT(WorkspaceRunners, (), (delegating, searching))

struct TestRules {
  std::vector<TestRule> rules;
  std::map<std::string, std::vector<TestOption>> options;       ///< By program.
  std::map<std::string, std::vector<PackageManager>> managers;  ///< By manifest.
  WorkspaceRunners workspace_runners;
};
BOOST_DESCRIBE_STRUCT(TestRules, (), (rules, options, managers, workspace_runners))

}  // namespace bottega
