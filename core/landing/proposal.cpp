#include "core/landing/proposal.hpp"

#include <fmt/core.h>

#include "core/forge/own_part.hpp"
#include "core/markdown/embed.hpp"
#include "core/markdown/outline.hpp"

namespace bottega {
namespace {

constexpr std::size_t kRemarkBytes = 1000;

std::string Remark(const std::string& text) {
  return ReplaceAll(Clipped(OneLine(text), kRemarkBytes), "<", "&lt;");
}

std::string Quotation(const std::string& text) {
  return markdown::CodeSpan(Clipped(text, kRemarkBytes));
}

std::string ProofList(const proof::Evidence& evidence, const Strings& uncommitted) {
  std::string list;
  bool ran_tests = false;
  for (const engine::Proof& proof : evidence.proofs) {
    const bool is_suite =
        Has(Strings{proof::kTests, proof::kQuickTests, proof::kFreshTests}, proof.floor);
    ran_tests = ran_tests || (is_suite && proof.answer != engine::Answer::kEscalate);
    list += fmt::format("- {}: **{}**, {}, on tree `{}`\n", Remark(proof.floor), proof.label,
                        proof.command.empty() ? Remark(proof.detail) : Quotation(proof.command),
                        git::Abbreviated(proof.subject));
  }
  if (!ran_tests) list += "- No tests were run by machine.\n";
  if (ran_tests && !uncommitted.empty()) {
    list +=
        fmt::format("- The tests ran in a worktree that also holds what is not committed: {}.\n",
                    Quotation(OneLine(Summarize(uncommitted))));
  }
  if (evidence.is_base_red) list += "- The tests failed on the base too, without this work.\n";
  return list;
}

std::string VerdictList(const proof::Evidence& evidence) {
  std::string list;
  for (const engine::WorkFinished& verdict : evidence.verdicts)
    list += fmt::format("- {}: {} {}\n", verdict.worker, verdict.signal, Quotation(verdict.reason));
  if (!list.empty() || evidence.other_tree_reviewed.empty()) return list;
  return fmt::format("The last review was of an earlier tree, `{}`.",
                     git::Abbreviated(evidence.other_tree_reviewed));
}

}  // namespace

std::string BodySection(const std::string& title, const std::string& text) {
  constexpr std::size_t kSectionBytes = 14000;
  if (markdown::Visible(text).empty()) return {};
  return fmt::format("## {}\n\n{}\n\n", title, markdown::Contained(Clipped(text, kSectionBytes)));
}

std::string TextOf(const Body& body) {
  std::string text;
  for (const auto& [lead, detail] : body.caveats)
    text += fmt::format("**{}**{}\n\n", lead, detail.empty() ? "" : " " + Remark(detail));
  text += std::string(TrimEnd(body.opening)) + "\n\n";
  if (body.evidence) {
    text += BodySection("What bottega proved", ProofList(*body.evidence, body.uncommitted)) +
            BodySection("Reviews", VerdictList(*body.evidence));
  }
  return text + body.closing;
}

sdk::Pull Propose(const Run& run, const Forge& forge, const Proposal& proposal,
                  const std::optional<sdk::Pull>& open) {
  constexpr std::size_t kTitleBytes = 250;
  const std::string body = run.masker().Mask(TextOf(proposal.body));
  if (open) {
    const std::string refreshed = WithOwnPart(open->body, body);
    return refreshed == open->body ? *open : forge.Edit(*open, {.body = refreshed});
  }
  return forge.Open({.head = proposal.head,
                     .base = proposal.base,
                     .title = Clipped(proposal.title, kTitleBytes),
                     .body = AsOwnPart(body),
                     .draft = proposal.draft});
}

}  // namespace bottega
