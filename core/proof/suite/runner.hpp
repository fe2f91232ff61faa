// An entry of profiles/runners.json, and what a runner is told of the failures to expect.
#pragma once

#include <boost/describe/class.hpp>

#include "core/results/formats.hpp"
#include "core/system/environment.hpp"

namespace bottega::proof {

/// For a runner with no hook that reads the list of expected failures.
struct Expecting {
  Environment options;  ///< To add to these variables.
  std::string wraps;    ///< A program that has a wrapper in profiles/hooks/expect.
  std::string filter;   ///< A variable that takes FilterAgainst.
  Strings crashes;      ///< What it prints of a crash, for which `options` make it pass as well.
};
BOOST_DESCRIBE_STRUCT(Expecting, (), (options, wraps, filter, crashes))

/// For a runner with no hook that reads the list of selected test files.
struct Selecting {
  Environment variables;  ///< To set.
  Environment options;    ///< To add to these variables. {{names}} is PatternFor the tests.
};
BOOST_DESCRIBE_STRUCT(Selecting, (), (variables, options))

struct Runner {
  std::string name;
  Strings when;  ///< Globs for names of files, of which the tree must have one. None: always.
  Environment variables;  ///< To set.
  Environment options;    ///< To add to these variables.
  Strings files;          ///< Globs, in {{results}} or in the checkout. None: its output is read.
  results::Format format = results::Format::kFile;
  Strings no_tests;         ///< How the lines begin with which it says that it found no test.
  bool yields = false;      ///< A test that an earlier runner has named is not counted again.
  bool only_alone = false;  ///< It counts only if no earlier runner gave results.
  /// The runner only reports damage, so it applies even when no results are asked for.
  bool guards = false;
  Expecting expects;
  Selecting selects;
};
BOOST_DESCRIBE_STRUCT(Runner, (),
                      (name, when, variables, options, files, format, no_tests, yields, only_alone,
                       guards, expects, selects))

/// What the hooks read. A line has, with tabs between them: "failed" or "unloaded", the file, the
/// group, the name, and then the parts of the name between which any text may stand.
std::string ListOfExpected(const results::Report& failures);

/// "-Cart.Total:Cart.Empty", of the failures that are in a group. Nothing if none is.
std::optional<std::string> FilterAgainst(const results::Report& failures);

/// "TestEmpty|TestTotal". Nothing if there are none or too many, or a name is no identifier.
std::optional<std::string> PatternFor(const results::Report& tests);

}  // namespace bottega::proof
