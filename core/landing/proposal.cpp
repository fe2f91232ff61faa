#include "core/landing/proposal.hpp"

#include <fmt/core.h>

#include "core/forge/own_part.hpp"
#include "core/markdown/embed.hpp"
#include "core/markdown/outline.hpp"
#include "core/proof/telling.hpp"

namespace bottega {
namespace {

using proof::Quotation;
using proof::Remark;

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
  text += body.alarm + proof::FindingsSection(body.disclosure.findings);
  text += std::string(TrimEnd(body.opening)) + "\n\n";
  if (body.evidence) {
    text += BodySection("What bottega proved",
                        proof::ProofList(body.evidence->proofs, body.disclosure)) +
            BodySection("Reviews", VerdictList(*body.evidence));
  }
  if (!body.left_out.empty())
    text += fmt::format("In the worktree, but not committed: {}.\n\n",
                        Quotation(Summarize(body.left_out)));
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
