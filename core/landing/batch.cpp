#include "core/landing/batch.hpp"

#include <fmt/core.h>

#include "core/system/interrupt.hpp"
#include "core/system/text.hpp"

namespace bottega {

std::size_t CountPassing(std::size_t count, const std::function<bool(std::size_t)>& passes) {
  if (passes(count)) return count;
  std::size_t good = 0;
  for (std::size_t bad = count; bad - good > 1;) {
    const std::size_t half = (good + bad) / 2;
    (passes(half) ? good : bad) = half;
  }
  return good;
}

Batch::Batch(StackedCommit base, QueuedWork& leader, StackedCommit own, Reporter& reporter)
    : base_(std::move(base)), members_{{&leader, std::move(own)}}, reporter_(reporter) {}

bool Batch::Succeeds(QueuedWork& queued, const std::function<void()>& act) {
  try {
    act();
    return true;
  } catch (const std::exception& error) {
    ThrowIfInterrupted();
    reporter_.Progress(fmt::format("other work leaves the batch: {}", error.what()));
    queued.Eject(Ejection::kAlone);
    return false;
  }
}

void Batch::Gather(Lane& lane, bool is_direct) {
  const Lane::Claim claim(lane);
  for (QueuedWork* queued : claim.queued_work()) {
    Succeeds(*queued, [&] {
      if (auto stacked = queued->Join(top(), is_direct))
        members_.push_back({queued, std::move(*stacked)});
    });
  }
}

bool Batch::Narrow(Lane& lane, const Prove& prove) {
  std::map<std::size_t, engine::Proof> proofs;
  const std::size_t passing = CountPassing(size(), [&](std::size_t count) {
    if (size() > 1)
      reporter_.Progress(fmt::format("proving {} of a batch of {} together", count, size()));
    return (proofs[count] = prove(members_[count - 1].stacked)).passes();
  });
  proof_ = proofs.at(std::max<std::size_t>(passing, 1));
  if (passing == 0) return false;
  if (passing < size()) {
    const Lane::Claim claim(lane);
    QueuedWork* at_fault = members_[passing].queued;
    if (Has(claim.queued_work(), at_fault)) at_fault->Eject(Ejection::kAtFault);
    members_.resize(passing);
  }
  return !EndAtMender() || Narrow(lane, prove);
}

bool Batch::EndAtMender() {
  const auto mender = std::ranges::find_if(members_, [&](const Member& member) {
    return !std::ranges::all_of(proof_.tests, [&](const std::string& test) {
      return Has(member.stacked.known_failures, test);
    });
  });
  if (members_.end() - mender <= 1) return false;
  members_.erase(mender + 1, members_.end());
  return true;
}

bool Batch::IsWhole(const Lane::Claim& claim) {
  bool is_whole = true;
  for (std::size_t index = 1; index < size(); ++index) {
    const Member& member = members_[index];
    if (!Has(claim.queued_work(), member.queued)) return false;
    bool is_ready = false;
    Succeeds(*member.queued, [&] { is_ready = member.queued->IsStillReady(member.stacked); });
    if (!is_ready) member.queued->Eject(Ejection::kAlone);
    is_whole = is_whole && is_ready;
  }
  return is_whole;
}

bool Batch::Deliver() {
  members_.front().queued->Deliver(members_.front().stacked);
  for (std::size_t index = 1; index < size(); ++index) {
    const Member& member = members_[index];
    if (Succeeds(*member.queued, [&] { member.queued->Deliver(member.stacked); })) continue;
    members_.resize(index);
    proof_.detail += "; but only a part of that batch landed";
    return false;
  }
  return true;
}

void Batch::Disband() {
  for (const Member& member : members_) member.queued->Eject(Ejection::kAlone);
}

void Batch::Arrive(Lane::Claim& claim, const std::string& tip) {
  for (std::size_t index = 1; index < size(); ++index) {
    QueuedWork& queued = *members_[index].queued;
    Succeeds(queued, [&] { queued.Arrive(proof_, tip); });
    claim.Release(&queued);
  }
}

}  // namespace bottega
