#include "core/node/acceptance.hpp"

#include "core/proof/branch.hpp"

namespace bottega {

std::optional<Accepted> AcceptanceOf(const AcceptanceAsked& asked, const Progress& progress,
                                     const git::Repository& repository) {
  if (asked.names.empty()) return std::nullopt;
  Accepted accepted{asked.names, proof::PersonIn(repository), asked.reason};
  std::vector<engine::Finding> findings = progress.disclosure.findings;
  const Strings unknown = proof::Accept(findings, accepted.names, accepted.by, accepted.reason);
  if (unknown.empty()) return accepted;
  Strings open;
  for (const engine::Finding& finding : progress.disclosure.findings) {
    if (!finding.is_accepted()) open.push_back(ShellQuoted(finding.name));
  }
  throw Refused("no finding is named " + Summarize(unknown),
                open.empty() ? "none is open, so leave --accept out"
                             : "these are open: --accept " + Join(open, " "));
}

}  // namespace bottega
