// Finds test configuration that no list names.
#pragma once

#include "core/proof/files/kinds.hpp"
#include "core/proof/proof.hpp"

namespace bottega::proof {

struct UnlistedConfiguration {
  Strings certain;   ///< A tool's settings, going by their names.
  Strings possible;  ///< Files that may instead be code or data under test.
};

/// Searches the changed files. One that code or a test names is under test, and is left out.
UnlistedConfiguration FindUnlistedConfiguration(const FloorInput& input, const Kinds& kinds);

}  // namespace bottega::proof
