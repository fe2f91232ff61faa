// A repository's bottega.json.
#pragma once

#include <map>
#include <optional>
#include <string>

#include <boost/describe/class.hpp>

#include "core/config/merge_rules.hpp"
#include "core/config/projects.hpp"
#include "core/system/text.hpp"

namespace bottega {

inline constexpr const char* kSettingsFile = "bottega.json";

/// Who may accept a finding, beside the approved plan.
BOOST_DEFINE_ENUM_CLASS(Acceptor, kReviewer, kPerson)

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
  std::string test_report;                    ///< A glob.
  std::optional<Strings> test_files;          ///< Globs.
  Strings untested;                           ///< Globs of code that no test has to run.
  std::optional<Strings> caches;
  int test_jobs = 0;  ///< 0 for no limit.
  Acceptor accept = Acceptor::kReviewer;
  bool sign_off = false;

  // These say where the others came from, and no file holds them.
  std::string folder;       ///< Of the project, from the top. Commands run there.
  std::string proposed_by;  ///< The file that suggested test_cmd, if none is set.
  bool wants_no_tests = false;
  std::string setup_launcher;  ///< For setup_cmd, where the code may not run without one.
  Strings usual_caches;        ///< The project's build folders, which a clean run does not keep.
  /// Guessed commands to try if test_cmd is a guess too, and gives no results by test.
  std::vector<TestProposal> other_guesses;

  bool operator==(const Settings&) const = default;
};
BOOST_DESCRIBE_STRUCT(Settings, (),
                      (schema_version, test_cmd, quick_test_cmd, test_timeout, test_launcher,
                       setup_cmd, base, forge, tracker, commit_subject, auto_merge, shared_worktree,
                       branch_prefix, git_timeout, checks, test_report, test_files, untested,
                       caches, test_jobs, accept, sign_off))

/// What the nearest bottega.json at or above `folder` says. Nothing is guessed.
Settings WrittenSettings(const ProjectFiles& files, const std::string& folder);

/// If `settings` leave "test_cmd" open, takes the usual commands of the project nearest to `start`.
void GuessTestCommand(Settings& settings, const ProjectFiles& files, const std::string& start);

/// The settings that apply in `folder`: the written ones, and a guess where they have no
/// "test_cmd".
Settings LoadSettings(const ProjectFiles& files, const std::string& folder);

/// "tests run as: make test", and for a guess, where it comes from and how to set another.
std::string TestsText(const Settings& settings);

/// `usual` is what stands before `name` unless "branch_prefix" is set.
std::string BranchName(const Settings& settings, const std::string& usual, const std::string& name);

std::string CommitSubject(const Settings& settings, const std::string& title,
                          const std::string& id);

}  // namespace bottega
