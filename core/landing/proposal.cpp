#include "core/landing/proposal.hpp"

#include <fmt/core.h>

#include "core/forge/own_part.hpp"
#include "core/markdown/embed.hpp"
#include "core/markdown/inert.hpp"
#include "core/markdown/outline.hpp"
#include "core/node/pull_template.hpp"
#include "core/proof/telling.hpp"

namespace bottega {
namespace {

using proof::InlineText;
using proof::Quotation;

std::string VerdictList(const proof::Evidence& evidence) {
  std::string list;
  for (const engine::WorkFinished& verdict : evidence.verdicts)
    list += fmt::format("- {}: {} {}\n", verdict.worker, verdict.signal, Quotation(verdict.reason));
  if (!list.empty() || evidence.other_tree_reviewed.empty()) return list;
  return fmt::format("The last review was of an earlier tree, `{}`.",
                     git::Abbreviated(evidence.other_tree_reviewed));
}

std::string ObjectionsSection(const Body& body) {
  const auto objects = [](const auto& verdict) { return verdict.signal != engine::kReady; };
  const bool are_fixed = body.caveats.empty() && body.evidence &&
                         std::ranges::all_of(body.evidence->proofs, &engine::Proof::passes) &&
                         std::ranges::none_of(body.evidence->verdicts, objects);
  std::string list;
  for (const std::string& objection : body.objections) list += "- " + Quotation(objection) + "\n";
  return BodySection(are_fixed ? "Found and fixed on the way" : "Found on the way", list);
}

std::string PerformerList(const std::map<std::string, Performer>& performers) {
  std::string list;
  for (const auto& [role, performer] : performers)
    list += fmt::format("- {}: {}, with the profile {}\n", role, Quotation(performer.model),
                        Quotation(performer.profile));
  return list;
}

std::string TextAboveOpening(const Body& body) {
  std::string text;
  for (const auto& [lead, detail] : body.caveats)
    text += fmt::format("**{}**{}\n\n", lead, detail.empty() ? "" : " " + InlineText(detail));
  return text + body.alarm + proof::FindingsSection(body.disclosure.findings) +
         proof::RemarksSection(body.disclosure);
}

std::string TextBelowOpening(const Body& body) {
  constexpr std::size_t kAccountBytes = 5000;
  std::string text =
      BodySection("In its author's words, which prove nothing", body.account, kAccountBytes);
  if (!body.with_no_ci.empty()) {
    text += BodySection("Merged with no CI",
                        "Only bottega's own checks ran on these before they were merged into this "
                        "branch: " +
                            Join(body.with_no_ci, ", ") + ".");
  }
  if (body.evidence) {
    text += BodySection("What did not hold", proof::FailureList(body.evidence->proofs));
    text += BodySection("What bottega proved",
                        proof::ProofList(body.evidence->proofs, body.disclosure)) +
            BodySection("Reviews", VerdictList(*body.evidence));
  }
  text += ObjectionsSection(body) + BodySection("Who worked on it", PerformerList(body.performers));
  if (!body.left_out.empty())
    text += fmt::format("In the worktree, but not committed: {}.\n\n",
                        Quotation(Summarize(body.left_out)));
  return text + body.closing;
}

/// The repository's template as the author filled it in. A line that the author left as it was is
/// the repository's own, and may mention a team on purpose.
std::string FilledTemplate(const Session& session, const fs::path& authors_run) {
  const fs::path& checkout = session.repository().checkout();
  const Strings blank = Split(PullTemplateIn(checkout), '\n');
  Strings lines = Split(session.ForForge(PullTemplateAfter(checkout, authors_run)), '\n');
  for (std::string& line : lines) {
    if (Has(blank, markdown::WithoutJoiners(line))) line = markdown::WithoutJoiners(line);
  }
  return Join(lines, "\n");
}

}  // namespace

Body BodyOf(Node& node, const std::string& tree) {
  const Progress& progress = node.progress();
  const fs::path run_dir = AuthorsRunOf(node);
  return {.disclosure = progress.disclosure,
          .account = run_dir.empty() ? "" : ReadFinalMessage(run_dir),
          .evidence = progress.EvidenceAbout(tree),
          .objections = progress.objections,
          .performers = progress.performers,
          .left_out = node.workspace().leftovers()};
}

fs::path AuthorsRunOf(const Node& node) {
  const std::map<std::string, int>& runs = node.progress().last_runs;
  for (const std::string& role : node.spec().authors) {
    if (runs.contains(role)) return node.RunDir(runs.at(role), role);
  }
  return {};
}

std::string BodySection(const std::string& title, const std::string& text, std::size_t most_bytes) {
  if (markdown::Visible(text).empty()) return {};
  return fmt::format("## {}\n\n{}\n\n", title, markdown::Contained(Clipped(text, most_bytes)));
}

std::string TextOf(const Body& body) {
  return markdown::Inert(TextAboveOpening(body)) + std::string(TrimEnd(body.opening)) + "\n\n" +
         markdown::Inert(TextBelowOpening(body));
}

BranchPull::BranchPull(const Session& session, Forge forge, std::string head, std::string base,
                       const std::optional<Proposed>& known)
    : session_(session),
      forge_(std::move(forge)),
      head_(std::move(head)),
      base_(std::move(base)),
      found_(known ? forge_.GetPull(known->number) : forge_.FindPull(head_)) {}

const sdk::Pull& BranchPull::Ensure(const Proposal& proposal) {
  constexpr std::size_t kTitleBytes = 250;
  const std::string body = session_.masker().Mask(TextOf(proposal.body));
  if (is_open()) {
    const std::string refreshed = WithOwnPart(found_->body, body);
    if (refreshed != found_->body) found_ = forge_.Edit(*found_, {.body = refreshed});
    return *found_;
  }
  // The template stands outside bottega's part, since people go on filling it in.
  const std::string form = FilledTemplate(session_, proposal.authors_run);
  const std::string above = form.empty() ? "" : WithoutMarks(markdown::Closed(form)) + "\n\n";
  return found_.emplace(
      forge_.Open({.head = head_,
                   .base = base_,
                   .title = Clipped(session_.masker().Mask(proposal.title), kTitleBytes),
                   .body = above + AsOwnPart(body),
                   .draft = proposal.draft}));
}

Proposed BranchPull::Holding(const std::string& commit, const std::string& base_commit) const {
  return {found_.value().number,
          found_->url,
          commit,
          session_.repository().git().TreeOf(commit),
          IsoTime(session_.context().clock.Now()),
          base_commit};
}

}  // namespace bottega
