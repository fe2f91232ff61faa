#include "core/proof/floors/checks.hpp"

#include <fmt/core.h>

#include "core/proof/suite/execution.hpp"
#include "core/proof/suite/suite.hpp"

namespace bottega::proof {

Proof RunChecks(const FloorInput& input) {
  Suite suite(input);
  Strings names;
  Strings lines;
  bool is_provisional = false;
  for (const auto& [name, line] : input.settings.checks) {
    const SuiteRun run = suite.RunCheck(line, kChecks, "checking " + name);
    is_provisional = is_provisional || run.is_stale_for(input.tree);
    const SuiteRequest on_base{.tree = input.base_tree,
                               .line = line,
                               .name = kChecks,
                               .purpose = "checking " + name + " on the base",
                               .wants_results = false};
    const bool needs_blame = run.cannot_start() && input.tree != input.base_tree;
    Proof proof =
        ProofOf(run, JudgeAlone(run, needs_blame && !Execute(input, on_base).cannot_start()));
    proof.detail = fmt::format("the check {}, {}", name, proof.detail);
    input.reporter().Progress(proof.detail);
    if (proof.refuses()) proof.label = "check-failed";
    if (!proof.passes()) return proof;
    names.push_back(name);
    lines.push_back(line);
  }
  Proof proof = Passed("these checks passed: " + Join(names, ", "));
  proof.command = Join(lines, "; ");
  proof.is_provisional = is_provisional && input.may_reuse;
  return proof;
}

}  // namespace bottega::proof
