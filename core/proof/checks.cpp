#include "core/proof/checks.hpp"

#include <fmt/core.h>

#include "core/proof/suite.hpp"

namespace bottega::proof {

Proof RunChecks(const Trial& trial) {
  for (const Proof& earlier : trial.history) {
    const bool is_same =
        earlier.floor == kChecks && earlier.subject == trial.workspace.Current().tree;
    if (is_same && earlier.passes() && trial.workspace.nested().empty()) return earlier;
  }
  Reporter& reporter = trial.site.context.reporter;
  Suite suite(trial);
  Strings names;
  Strings lines;
  for (const auto& [name, line] : trial.settings.checks) {
    ShellCommand command = suite.CommandFor(kTests, {});
    command.line = line;
    reporter.Starting(fmt::format("checking {}: {}", name, line));
    Proof proof = suite.Blame(suite.RunOnce(kChecks, command), command);
    proof.detail = fmt::format("the check {}, {}", name, proof.detail);
    reporter.Progress(proof.detail);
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
