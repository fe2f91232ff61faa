#include "core/proof/floors/checks.hpp"

#include <fmt/core.h>

#include "core/proof/suite/suite.hpp"

namespace bottega::proof {

Proof RunChecks(const Trial& trial) {
  Suite suite(trial);
  Strings names;
  Strings lines;
  for (const auto& [name, line] : trial.settings.checks) {
    SuiteRequest request{
        .tree = trial.tree, .line = line, .name = kChecks, .purpose = "checking " + name};
    request.wants_results = false;
    const SuiteRun run = suite.PassedOrOnce(request);
    request.tree = trial.base_tree;
    const bool needs_blame = run.cannot_start() && trial.tree != trial.base_tree;
    Proof proof = ProofOf(run, JudgeAlone(run, needs_blame && !suite.Once(request).cannot_start()));
    proof.detail = fmt::format("the check {}, {}", name, proof.detail);
    trial.reporter().Progress(proof.detail);
    if (proof.refuses()) proof.label = "check-failed";
    if (!proof.passes()) return proof;
    names.push_back(name);
    lines.push_back(line);
  }
  Proof proof = Passed("these checks passed: " + Join(names, ", "));
  proof.command = Join(lines, "; ");
  return proof;
}

}  // namespace bottega::proof
