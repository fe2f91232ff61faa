#pragma once

#include "core/proof/suite/background.hpp"

namespace bottega::proof {

/// Makes the runs of `reach` and `mutants` on another thread, while the floors before them make
/// theirs. It does so only where this repository's suites are known to pass side by side.
class MeasuringAhead {
 public:
  /// To be called before `floor` is checked. `floors` are all that the work is about to get.
  void Before(const std::string& floor, const Strings& floors, const FloorInput& input);
  void Stop() { runs_.reset(); }

 private:
  std::unique_ptr<Background> runs_;
};

}  // namespace bottega::proof
