// A repository's bottega.json.
#pragma once

#include <map>
#include <string>

#include <boost/describe/class.hpp>

#include "core/config/merge_rules.hpp"

namespace bottega {

struct Settings {
  static constexpr int kVersion = 1;

  int schema_version = kVersion;
  std::string test_cmd;
  std::string quick_test_cmd;
  double test_timeout = 1800;
  std::string test_launcher;
  std::string setup_cmd;
  std::string base;
  std::string forge;
  std::string tracker;
  std::string commit_subject = "{{title}}";
  MergeRules auto_merge;
  std::string shared_worktree;
  std::string branch_prefix;
  double git_timeout = 600;
  std::map<std::string, std::string> checks;  ///< Name to command.

  bool operator==(const Settings&) const = default;
};
BOOST_DESCRIBE_STRUCT(Settings, (),
                      (schema_version, test_cmd, quick_test_cmd, test_timeout, test_launcher,
                       setup_cmd, base, forge, tracker, commit_subject, auto_merge, shared_worktree,
                       branch_prefix, git_timeout, checks))

/// The defaults when the checkout has no bottega.json.
Settings LoadSettings(const fs::path& checkout);

/// `usual` is what stands before `name` unless "branch_prefix" is set.
std::string BranchName(const Settings& settings, const std::string& usual, const std::string& name);

std::string CommitSubject(const Settings& settings, const std::string& title,
                          const std::string& id);

}  // namespace bottega
