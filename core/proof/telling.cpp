#include "core/proof/telling.hpp"

#include <fmt/core.h>

#include "core/markdown/embed.hpp"

namespace bottega::proof {
namespace {

constexpr std::size_t kRemarkBytes = 1000;

std::string NameList(const char* lead, const Strings& names) {
  constexpr std::size_t kMostShown = 30;
  if (names.empty()) return {};
  std::string list = fmt::format("- {}:\n", lead);
  for (std::size_t index = 0; index < std::min(names.size(), kMostShown); ++index)
    list += fmt::format("  - {}\n", Quotation(names[index]));
  if (names.size() > kMostShown)
    list += fmt::format("  - and {} more\n", names.size() - kMostShown);
  return list;
}

/// What a proof says after the command that it ran.
std::string WithoutCommand(const Proof& proof) {
  const std::string command = fmt::format("`{}` ", proof.command);
  return proof.detail.substr(proof.detail.starts_with(command) ? command.size() : 0);
}

std::string ProofLine(const Proof& proof) {
  // A refusal names files and tests, in which Markdown must not take effect.
  const auto words = proof.passes() ? Remark : Quotation;
  const bool has_more = !proof.command.empty() && proof.floor != kChecks;
  return fmt::format("- {}: **{}**, {}, on tree `{}`{}\n", Remark(proof.floor), proof.label,
                     proof.command.empty() ? words(proof.detail) : Quotation(proof.command),
                     git::Abbreviated(proof.subject),
                     has_more ? ": " + words(WithoutCommand(proof)) : "");
}

}  // namespace

std::string Remark(const std::string& text) {
  return ReplaceAll(Clipped(OneLine(text), kRemarkBytes), "<", "&lt;");
}

std::string Quotation(const std::string& text) {
  return markdown::CodeSpan(Clipped(OneLine(text), kRemarkBytes));
}

std::string FindingList(const std::vector<Finding>& findings) {
  std::string list;
  for (const Finding& finding : findings) {
    list += fmt::format("- {} ({}): {}\n  ", Quotation(finding.name), finding.floor,
                        Quotation(finding.detail));
    if (!finding.is_accepted()) {
      list += "**Not accepted.**\n";
      continue;
    }
    list += fmt::format("Accepted by {}: {}\n", Remark(finding.accepted_by),
                        finding.reason.empty() ? "no reason was given" : Quotation(finding.reason));
  }
  return list;
}

std::string FindingsSection(const std::vector<Finding>& findings) {
  constexpr std::size_t kSectionBytes = 24000;
  if (findings.empty()) return {};
  std::string list = FindingList(findings);
  if (list.size() > kSectionBytes) {
    list.resize(list.rfind("\n- ", kSectionBytes) + 1);
    list += fmt::format("- There are {} in all; `bottega report` has the rest.\n", findings.size());
  }
  const bool all_accepted = std::ranges::all_of(findings, &Finding::is_accepted);
  return fmt::format("## {}\n\nThe tests alone do not vouch for these, so read them first.\n\n{}\n",
                     all_accepted ? "Accepted findings" : "Findings", list);
}

std::string ProofList(const std::vector<Proof>& proofs, const Disclosure& disclosure) {
  std::string list;
  bool ran_tests = false;
  bool tells_of_new_tests = false;
  for (const Proof& proof : proofs) {
    if (proof.floor == kFindings) continue;
    const bool is_suite =
        Has(Strings{kTests, kQuickTests, kKeptTests, kNewTests, kBaseTests}, proof.floor) &&
        !proof.command.empty();
    ran_tests = ran_tests || (is_suite && proof.label != kCannotStart && proof.label != kNoTests);
    tells_of_new_tests = tells_of_new_tests || proof.floor == kNewTests;
    if (proof.passes()) list += ProofLine(proof);
  }
  if (!ran_tests) return list + "- No tests were run by machine.\n";
  if (!tells_of_new_tests && !disclosure.without_the_work.empty())
    list += fmt::format("- {}: {}\n", kNewTests, Remark(disclosure.without_the_work));
  return list + NameList("These fail without the work", disclosure.fail_without_the_work) +
         NameList("Known failures, which the base has too", disclosure.known_failures);
}

std::string FailureList(const std::vector<Proof>& proofs) {
  std::string list;
  for (const Proof& proof : proofs) {
    if (!proof.passes() && proof.floor != kFindings) list += ProofLine(proof);
  }
  return list;
}

}  // namespace bottega::proof
