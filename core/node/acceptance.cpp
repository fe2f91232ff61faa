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
  const std::string open = AcceptOptions(progress.disclosure.findings);
  throw Refused("no finding is named " + Summarize(unknown),
                open.empty() ? "none is open, so leave --accept out" : "these are open: " + open);
}

std::string AcceptOptions(const std::vector<engine::Finding>& findings) {
  Strings words{"--accept"};
  for (const engine::Finding& finding : findings) {
    const std::string word = finding.name.starts_with('-') ? "./" + finding.name : finding.name;
    if (!finding.is_accepted() && !Has(words, word)) words.push_back(word);
  }
  return words.size() == 1 ? "" : ShellLine(words) + " --reason '...'";
}

}  // namespace bottega
