#include "core/campaign/integration.hpp"

#include <fmt/core.h>

#include "core/landing/landed.hpp"
#include "core/markdown/embed.hpp"

namespace bottega::campaign {
namespace {

void ListPieces(const Board& board, const Forest& forest, const Entry& container,
                const std::string& indent, std::string& list) {
  for (const std::string& id : container.record.fan_out) {
    const Entry* piece = forest.Find(id);
    if (piece == nullptr) continue;
    const Progress& progress = piece->record.progress;
    std::string fate;
    if (piece->record.dropped)
      fate = piece->record.is_container() ? ": **dropped unfinished**"
                                          : ": **dropped, and not part of this**";
    if (fate.empty() && progress.was_delivered())
      fate = ": " + (progress.pull ? progress.pull->url : progress.push->commit);
    list += fmt::format("{}- {} {}{}\n", indent, board.tracker().ReferenceTo(piece->issue),
                        markdown::CodeSpan(OneLine(piece->issue.title)), fate);
    ListPieces(board, forest, *piece, indent + "  ", list);
  }
}

Body CampaignBody(CampaignNode& node) {
  const Board& board = node.board();
  Body body{.opening = fmt::format("The campaign {}.\n\n## Its pieces\n\n",
                                   board.tracker().ReferenceTo(node.entry().issue))};
  body.disclosure.known_failures = node.progress().disclosure.known_failures;
  board.Read([&](const Forest& forest) {
    ListPieces(board, forest, node.entry(), "", body.opening);
    for (const Entry* piece : forest.Descendants(node.entry().id())) {
      const Progress& progress = piece->record.progress;
      if (progress.was_delivered() && !piece->record.dropped)
        body.disclosure.Gather(progress.disclosure);
    }
  });
  // A container's proofs name no tree, but they are dropped whenever its target moves.
  for (engine::Proof proof : node.progress().EvidenceAbout("").proofs) {
    proof.subject = node.progress().tree;
    if (proof.floor == proof::kTests) body.evidence = proof::Evidence{{proof}};
  }
  return body;
}

}  // namespace

ActionResult ProposeCampaign(CampaignNode& node) {
  const git::Git& git = node.board().repository().git();
  const std::string proved = node.progress().base_commit;
  if (proved != node.worktree().FreshTip()) {
    node.worktree().FollowTarget();
    return {"moved", node.target() + " has moved on"};
  }
  const std::string trunk_tip = node.worktree().TipOf(node.board().trunk());
  const Forge forge = node.board().forge().WithinBase();
  std::optional<sdk::Pull> pull = forge.FindPull(node.target());
  const bool has_landed =
      pull && pull->head_commit == proved && HoldsMergeOf(git, trunk_tip, *pull);
  if (has_landed || HoldsWorkOf(git, trunk_tip, proved))
    return {"merged", fmt::format("{} holds all of {}", node.board().trunk(), node.target())};

  const std::string title =
      CommitSubject(node.run().settings(), node.entry().issue.title, node.entry().id());
  if (pull && pull->state != sdk::PullState::kOpen) pull.reset();
  pull = Propose(node.run(), forge,
                 {node.target(), node.board().trunk(), title, CampaignBody(node)}, pull);
  node.Store(
      Proposed{pull->number, pull->url, proved, git.TreeOf(proved), IsoTime(node.board().now())});
  return {.reason = fmt::format("proposed {} in {}", node.target(), pull->url)};
}

engine::Proof CheckCampaignPull(CampaignNode& node) {
  using engine::Answer;
  const Proposed& proposed = *node.progress().pull;
  const sdk::Pull pull = node.board().forge().WithinBase().GetPull(proposed.number);
  Reading reading = FateOf(pull, node.board().trunk()).value_or(AwaitingPerson(pull));
  const bool is_open = reading.answer == Answer::kPending;
  if (is_open && pull.head_commit != proposed.commit &&
      node.worktree().FreshTip() != proposed.commit)
    reading = {Answer::kPass, "moved", node.target() + " has moved on"};
  const bool is_merged = !is_open && reading.answer == Answer::kPass;
  if (is_merged && !HoldsMergeOf(node.board().repository().git(),
                                 node.worktree().TipOf(node.board().trunk()), pull)) {
    reading = {
        Answer::kEscalate, "not-landed",
        fmt::format("the history of {} lacks the merge of {}", node.board().trunk(), pull.url)};
  }
  return {.answer = reading.answer, .label = reading.label, .detail = reading.detail};
}

}  // namespace bottega::campaign
