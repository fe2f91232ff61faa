// The steps of a CI workflow that run tests. It reads YAML by its indentation only. Nothing here
// does I/O.
#pragma once

#include "core/engine/history.hpp"
#include "core/proof/files/words.hpp"

namespace bottega::proof {

struct TestStep {
  std::string command;
  std::size_t line = 0;
  bool may_fail = false;  ///< The workflow passes even if the command fails, or never runs it.
};

std::vector<TestStep> TestStepsIn(std::string_view workflow);

/// Where these workflows, taken together, now run fewer test commands that have to pass.
std::vector<engine::Remark> FindLoosenedSteps(const std::map<std::string, Versions>& workflows);

}  // namespace bottega::proof
