// Finds test configuration that no list names.
#pragma once

#include "core/proof/files/kinds.hpp"
#include "core/proof/proof.hpp"

namespace bottega::proof {

struct UnlistedConfiguration {
  Strings certain;   ///< A tool's settings, going by their names.
  Strings possible;  ///< They may be code or data under test as well.
};

/// Among the changed files. A file that the code or a test names is under test, and is in neither.
UnlistedConfiguration FindUnlistedConfiguration(const Trial& trial, const Kinds& kinds);

}  // namespace bottega::proof
