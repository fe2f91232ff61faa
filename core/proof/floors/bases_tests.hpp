// The part of kept-tests that tests the work's code as the base would: with the base's tests and
// the base's test configuration.
#pragma once

#include "core/proof/files/work_files.hpp"
#include "core/proof/suite/suite.hpp"

namespace bottega::proof {

/// By the name of a finding.
using TestsByName = std::map<std::string, Strings>;

struct Breakage {
  TestsByName in_changed_files;
  /// The changes that may be behind any other failure. Empty when there is none.
  Strings suspects;
  Strings other_tests;  ///< Those other failures, if they have names.
  std::string log;
};

/// The suite must pass on the work.
Breakage TryBasesTests(const Trial& trial, const WorkFiles& files, Suite& suite);

}  // namespace bottega::proof
