// Compares the tests and marks of the changed files, before and after. Nothing here does I/O.
#pragma once

#include "core/engine/history.hpp"
#include "core/proof/loosened/test_marks.hpp"

namespace bottega::proof {

struct MarkedFile {
  std::string path;
  TestMarks before;
  TestMarks after;
};

struct Loosenings {
  std::vector<engine::Remark> findings;
  std::vector<engine::Remark> remarks;
};

/// What moves from one of the files to another is not new, and not lost.
Loosenings FindLoosenings(const std::vector<MarkedFile>& files);

}  // namespace bottega::proof
