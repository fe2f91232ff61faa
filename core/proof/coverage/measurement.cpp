#include "core/proof/coverage/measurement.hpp"

namespace bottega::proof {

Measurement::Measurement(const FloorInput& input) : suite(input), files(input) {
  code = FindChangedCode(ReadChangedSources(input, files), input.settings);
  if (code.files.empty()) return;
  not_tried = suite.NotTried();
  if (not_tried || suite.OnWork().found_no_tests) return;
  // Only the results tell of some files that they hold tests.
  const WorkFiles by_results(input, suite.OnWork().report);
  std::erase_if(code.files, [&](const CodeFile& file) {
    return by_results.Find(file.path)->kind == Kind::kTest;
  });
  if (!code.files.empty()) probed.emplace(input, suite, files, code);
}

}  // namespace bottega::proof
