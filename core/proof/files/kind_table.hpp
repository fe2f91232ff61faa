// profiles/file-kinds.json
#pragma once

#include <map>

#include <boost/describe/class.hpp>

#include "core/system/text.hpp"

namespace bottega::proof {

struct TestNames {
  Strings folder_words;
  Strings folders;
  Strings first_words;  ///< Of a file's name without its extension.
  Strings last_words;
  Strings check_words;  ///< Of a line that checks something.
  Strings helpers;      ///< From here on, globs.
  Strings files;
};
BOOST_DESCRIBE_STRUCT(TestNames, (),
                      (folder_words, folders, first_words, last_words, check_words, helpers, files))

/// What tells a change to a build from a change to how it is tested. All are parts of lines.
struct BuildWords {
  Strings sections;           ///< Of a header, key or block that says what the code is and needs.
  Strings never_in_sections;  ///< Of a change there that does decide what is tested.
  Strings dependencies;       ///< Of the command or variable that declares one.
  Strings exclusions;         ///< Of a line that leaves something out, or lets it fail.
  Strings json_keys;          ///< Whole keys that are like `sections`.
};
BOOST_DESCRIBE_STRUCT(BuildWords, (),
                      (sections, never_in_sections, dependencies, exclusions, json_keys))

/// How CI workflows are written.
struct WorkflowWords {
  Strings files;          ///< Globs.
  Strings command_keys;   ///< The keys whose values are commands.
  Strings test_words;     ///< Of a command that runs tests.
  Strings other_words;    ///< Of one that only mentions them.
  Strings lets_fail;      ///< Whole lines with which a step or a job cannot fail.
  Strings hides_failure;  ///< Parts of a command that do the same.
};
BOOST_DESCRIBE_STRUCT(WorkflowWords, (),
                      (files, command_keys, test_words, other_words, lets_fail, hides_failure))

/// The lists hold globs, unless they say otherwise.
struct KindTable {
  TestNames tests;
  Strings dependency_lists;  ///< They say nothing of how tests run.
  Strings manifests;         ///< Other files that a package manager reads or runs.
  Strings steering;          ///< Other files that are known to decide how tests run.
  Strings tool_settings;     ///< These are steering too, unless the code reads them.
  Strings settings_formats;
  Strings scripts;
  Strings shell_scripts;
  Strings tool_folders;  ///< Their scripts serve the project, and are not its product.
  Strings sources;
  Strings before_programs;  ///< Words such as `exec` and `python3`.
  std::map<std::string, Strings>
      task_runners;         ///< A program, and the files whose commands it runs.
  Strings install_scripts;  ///< Names in a package.json.
  BuildWords build_words;
  Strings prose;
  Strings listed_in_builds;
  Strings inline_tests;
  std::map<std::string, Strings> remembered_in_caches;
  Strings compiled;
  Strings not_written_here;    ///< Generated or vendored.
  Strings signs_of_generated;  ///< In lowercase, parts of a comment at the top of a file.
  Strings examples;
  Strings golden_files;
  Strings linter_settings;
  WorkflowWords workflows;
};
BOOST_DESCRIBE_STRUCT(KindTable, (),
                      (tests, dependency_lists, manifests, steering, tool_settings,
                       settings_formats, scripts, shell_scripts, tool_folders, sources,
                       before_programs, task_runners, install_scripts, build_words, prose,
                       listed_in_builds, inline_tests, remembered_in_caches, compiled,
                       not_written_here, signs_of_generated, examples, golden_files,
                       linter_settings, workflows))

const KindTable& Table();

}  // namespace bottega::proof
