#include "core/proof/telling.hpp"

#include <fmt/core.h>

#include "core/markdown/embed.hpp"

namespace bottega::proof {
namespace {

constexpr std::size_t kInlineTextBytes = 1000;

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
  // A refusal, and `reach`, name files and tests, in which Markdown must not take effect.
  const auto words = proof.passes() && proof.floor != kReach ? InlineText : Quotation;
  const bool has_more = !proof.command.empty() && proof.floor != kChecks;
  return fmt::format("- {}: **{}**, {}, on tree `{}`{}\n", InlineText(proof.floor),
                     proof.is_neutral && proof.label == "passed" ? "nothing to check" : proof.label,
                     proof.command.empty() ? words(proof.detail) : Quotation(proof.command),
                     git::Abbreviated(proof.subject),
                     has_more ? ": " + words(WithoutCommand(proof)) : "");
}

}  // namespace

std::string InlineText(const std::string& text) {
  return ReplaceAll(Clipped(OneLine(text), kInlineTextBytes), "<", "&lt;");
}

std::string Quotation(const std::string& text) {
  return markdown::CodeSpan(Clipped(OneLine(text), kInlineTextBytes));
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
    list += fmt::format("Accepted by {}: {}\n", InlineText(finding.accepted_by),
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

std::string PlaceOf(const Remark& remark) {
  return OneLine(remark.path) + (remark.line == 0 ? "" : fmt::format(":{}", remark.line));
}

std::string RemarkList(const Disclosure& disclosure) {
  constexpr std::size_t kMostShown = 30;
  const std::vector<Remark> remarks = disclosure.AllRemarks();
  std::string list;
  for (std::size_t index = 0; index < std::min(remarks.size(), kMostShown); ++index)
    list += fmt::format("- {}: {}\n", Quotation(PlaceOf(remarks[index])),
                        Quotation(remarks[index].detail));
  if (remarks.size() > kMostShown)
    list += fmt::format("- and {} more\n", remarks.size() - kMostShown);
  return list;
}

std::string RemarksSection(const Disclosure& disclosure) {
  const std::string list = RemarkList(disclosure);
  return list.empty() ? ""
                      : "## What to look at\n\nThe checks noticed these. None of them blocks the "
                        "change.\n\n" +
                            list + "\n";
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
    list += fmt::format("- {}: {}\n", kNewTests, InlineText(disclosure.without_the_work));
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
