// The action and floor of profiles/routes/integration.json: a deep campaign's branch is proposed to
// the trunk, and a person merges it.
#include <fmt/core.h>

#include "core/campaign/node.hpp"
#include "core/git/remote.hpp"
#include "core/landing/landed.hpp"
#include "core/markdown/embed.hpp"

namespace bottega::campaign {
namespace {

void ListPieces(const Board& board, const Forest& forest, const Entry& container,
                const std::string& indent, std::string& list) {
  for (const std::string& id : container.record.fan_out) {
    const Entry* piece = forest.Find(id);
    if (piece == nullptr) continue;
    const std::optional<Proposed>& pull = piece->record.progress.pull;
    std::string fate;
    if (piece->record.dropped)
      fate = piece->record.is_container() ? ": **dropped unfinished**"
                                          : ": **dropped, and not part of this**";
    if (fate.empty() && pull) fate = ": " + (pull->url.empty() ? pull->commit : pull->url);
    list += fmt::format("{}- {} {}{}\n", indent, board.tracker().ReferenceTo(piece->issue),
                        markdown::CodeSpan(OneLine(piece->issue.title)), fate);
    ListPieces(board, forest, *piece, indent + "  ", list);
  }
}

}  // namespace

Acted CampaignNode::ProposeCampaign() {
  const git::Git& git = board_.repository().git();
  const std::string proved = progress().base_commit;
  if (proved != FreshTip()) {
    FollowTarget();
    return {"moved", target_ + " has moved on"};
  }
  const std::string trunk_tip = TipOf(board_.trunk());
  const Forge forge = board_.forge().WithinBase();
  std::optional<sdk::Pull> pull = forge.FindPull(target_);
  const bool has_landed =
      pull && pull->head_commit == proved && HoldsMergeOf(git, trunk_tip, *pull);
  if (has_landed || HoldsWorkOf(git, trunk_tip, proved))
    return {"merged", fmt::format("{} holds all of {}", board_.trunk(), target_)};

  const std::string body = crew().masker().Mask(CampaignBody());
  const std::string title = CommitSubject(crew().settings(), entry_.issue.title, entry_.id());
  if (pull && pull->state != sdk::PullState::kOpen) pull.reset();
  pull = forge.Propose({target_, board_.trunk(), title, body}, pull);
  Store(Proposed{pull->number, pull->url, proved, git.TreeOf(proved), IsoTime(board_.now())});
  return {.reason = fmt::format("proposed {} in {}", target_, pull->url)};
}

engine::FloorChecked CampaignNode::CheckCampaignPull() {
  using engine::Answer;
  const Proposed& proposed = *progress().pull;
  const sdk::Pull pull = board_.forge().WithinBase().GetPull(proposed.number);
  Reading reading = FateOf(pull, board_.trunk()).value_or(AwaitingPerson(pull));
  const bool is_open = reading.answer == Answer::kPending;
  if (is_open && pull.head_commit != proposed.commit && FreshTip() != proposed.commit)
    reading = {Answer::kPass, "moved", target_ + " has moved on"};
  const bool is_merged = !is_open && reading.answer == Answer::kPass;
  if (is_merged && !HoldsMergeOf(board_.repository().git(), TipOf(board_.trunk()), pull)) {
    reading = {Answer::kEscalate, "not-landed",
               fmt::format("the history of {} lacks the merge of {}", board_.trunk(), pull.url)};
  }
  return {.answer = reading.answer, .label = reading.label, .detail = reading.detail};
}

std::string CampaignNode::CampaignBody() const {
  std::string pieces;
  board_.Read([&](const Forest& forest) { ListPieces(board_, forest, entry_, "", pieces); });
  std::string body = fmt::format("The campaign {}.\n\n## Its pieces\n\n{}",
                                 board_.tracker().ReferenceTo(entry_.issue), pieces);
  const auto tests =
      std::find_if(progress().checks.rbegin(), progress().checks.rend(),
                   [](const auto& checked) { return checked.floor == floors::kTests; });
  if (tests == progress().checks.rend()) return body;
  return body + fmt::format("\n## What bottega proved\n\n- {}, on {}\n", OneLine(tests->detail),
                            progress().base_commit);
}

}  // namespace bottega::campaign
