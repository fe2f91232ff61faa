#include "core/campaign/open_pulls.hpp"

#include "core/git/base.hpp"

namespace bottega::campaign {

OpenPulls::OpenPulls(Board& board)
    : board_(board),
      most_(board.session().policy().max_open),
      trunks_(most_ ? board.trunks() : Strings{}) {}

bool OpenPulls::IsMergedByPerson(const Forest& forest, const Entry& entry) const {
  if (entry.record.is_container()) return true;
  const Mode mode = forest.ModeOf(entry);
  const bool merges_itself = mode.autonomy == Autonomy::kUnattended &&
                             board_.session().settings().auto_merge.enabled &&
                             !git::IsTrunk(trunks_, board_.TargetOf(mode));
  return mode.delivery == DeliveryMode::kPr && !merges_itself;
}

bool OpenPulls::WillAddOne(const Forest& forest, const Entry& entry) const {
  return most_ && !entry.record.progress.pull &&
         forest.RouteOf(entry, board_.manifest()) == RouteKind::kLeaf &&
         IsMergedByPerson(forest, entry);
}

int OpenPulls::CountIn(const Forest& forest,
                       const std::function<bool(const std::string&)>& is_at_work) const {
  if (!most_) return 0;
  const auto counts = [&](const Entry& entry) {
    if (entry.issue.closed) return false;
    return entry.record.progress.pull ? IsMergedByPerson(forest, entry)
                                      : is_at_work(entry.id()) && WillAddOne(forest, entry);
  };
  return static_cast<int>(std::ranges::count_if(forest.entries(), counts));
}

}  // namespace bottega::campaign
