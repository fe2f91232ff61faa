// The part of kept-tests that runs the base branch's tests and test configuration on the changed
// code.
#pragma once

#include "core/proof/files/work_files.hpp"
#include "core/proof/suite/suite.hpp"

namespace bottega::proof {

/// Test names, grouped by the name of their finding.
using TestsByName = std::map<std::string, Strings>;

struct Breakage {
  TestsByName in_changed_files;
  /// The changes that may be behind any other failure. Empty when there is none.
  Strings suspects;
  Strings other_tests;  ///< Those other failures, if they have names.
  std::string log;
};

/// The suite must pass on the work.
Breakage TryBasesTests(const FloorInput& input, const WorkFiles& files, Suite& suite);

}  // namespace bottega::proof
